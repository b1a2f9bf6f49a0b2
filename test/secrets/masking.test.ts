import t from 'tap';
import { secretsInArguments, secretsInVariables } from '#harness/core/config/secrets/find';
import { masker, outputMasker } from '#harness/core/config/secrets/mask';
import { maskedSettings, shownCommand } from '#harness/core/config/secrets/settings';
import { writeIds } from '#harness/engine/load/write-ids';
import { experimentOf, playAndJudge } from '../support/experiment.js';

t.test('variables that hold a secret', async (t) => {
  const names =
    'DB_PASS DB_PWD PGPASSWORD MYSQL_PWD API_TOKEN apiKey SECRET_KEY_BASE TOKEN_GITHUB DB_PASS_PROD SENTRY_DSN GITHUB_PAT';
  for (const name of names.split(' ')) t.ok(secretsInVariables({ [name]: 'plum-4471' }).includes('plum-4471'), name);
  for (const value of [
    'postgres://app:pl%2Fum@db/shop',
    'redis://:pl/um@cache:6379',
    'app:pl/um@tcp(db:3306)/shop',
    'Server=db;Uid=app;Pwd=pl/um;Database=shop',
    'jdbc:oracle:thin:app/pl/um@db:1521/shop',
    'host=db password=pl/um dbname=shop',
    '-Xmx1g -Dspring.datasource.password=pl/um',
  ])
    t.ok(secretsInVariables({ ANY: value }).includes('pl/um'), value);
});

t.test('--user holds a password, or a group', async (t) => {
  t.same(
    ['bob:plum4471', '1000:1000', 'www-data:www-data'].map((user) => secretsInArguments(['serve', '--user', user])[0]),
    ['plum4471', undefined, undefined],
  );
});

t.test('variables that hold none', async (t) => {
  const variables = {
    PWD: '/home/me/shop',
    OLDPWD: '/home/me',
    PASS_THROUGH: 'everything',
    BYPASS: 'everything',
    API_TOKEN: '1',
    DB_PASSWORD: 'true',
    PASSWORD_FILE: '/mnt/password',
    GOOGLE_APPLICATION_CREDENTIALS: '/home/me/account.json',
    SSH_AUTH_SOCK: '/tmp/ssh-1/agent.123',
    GIT_AUTHOR_NAME: 'Somebody Else',
    XDG_SESSION_CLASS: 'background',
    KEYCLOAK_URL: 'http://localhost:8080/users/a@b.c',
    AUTH_MODE: 'kerberos5',
    MAX_TOKENS: '40000000',
    CACHE_KEY: 'products-v2',
  };
  t.same(secretsInVariables(variables), []);
});

t.test('harmless text stays as it is', async (t) => {
  const id = writeIds('12341234123412341234123412341234')(0x1234);
  const mask = masker(['1', 'true', 'postgres', 'test', '1234', '00000000', 'tea']);
  for (const line of [
    'worker 1 listens on 127.0.0.1:41234, ready: true',
    'postgres://127.0.0.1:5432/test is steady after 0.1234 s',
    `done ${id}`,
    'invalid token: expired',
    'Unexpected token: }',
    'upgrade passwd:amd64, and connect to auth-token:8080',
    '  --password <text>  The password',
    'error: --password is required',
    'cache miss key=user:12345678 pass=3 tokens=51234',
    "{ password: undefined, token: null, auth: { user: 'me' } }",
  ])
    t.equal(mask(line), line);
  t.equal(mask('pin 1234, \u001b[1mtea\u001b[0m, a%3Dtea'), 'pin ***, \u001b[1m***\u001b[0m, a%3D***');
});

t.test('a log line that names a secret loses it, though nobody knew the value', async (t) => {
  const mask = masker([]);
  for (const line of [
    'connecting to postgres://app:§@db/shop',
    'GET /a?b=1&access_token=§&c=2 200',
    '{"user":"me","password":"§","n":1}',
    '{"body":"{\\"password\\":\\"§\\"}"}',
    "{ apiKey: '§' }",
    "[ 'node', '--password', '§' ]",
    'x-api-key: §',
    'Authorization: Bearer §',
    'cookie: theme=dark;sid=§',
    'cookie: theme=dark; sid=§',
    '> node server.js --password § --port 80',
  ])
    for (const secret of ['plum-4471', 'p1']) t.equal(mask(line.replace('§', secret)), line.replace('§', '***'));
  t.same(['> node a.js --password swordfish', 'using swordfish'].map(outputMasker([])), [
    '> node a.js --password ***',
    'using ***',
  ]);
});

t.test('commands', async (t) => {
  for (const words of [
    ['redis-cli', '-p', '6379', '-a', '§', 'ping'],
    ['redis-server', '--requirepass', '§'],
    ['mysql', '-uroot', '-p§'],
    ['curl', '-u', 'me:§', '-H', 'X-Token: §', 'localhost'],
    ['env', 'PGPASSWORD=§', 'psql', '-p', '5432', '--no-password', 'shop'],
    ['sh', '-c', 'DB_PASS=\'§\' server --token "§"; mysql -p§ && server --secret "$SECRET"'],
  ])
    t.equal(
      shownCommand(
        words.map((word) => word.replaceAll('§', 'admin')),
        [],
      ),
      words.join(' ').replaceAll('§', '***'),
    );
});

t.test('a masked write is still a write, and placeholders are no secrets', async (t) => {
  const load = {
    burst: 1,
    path: '/?token=plum-4471&ref={id}',
    headers: { Authorization: 'Bearer {token}' },
    json: { key: 'a-{id}' },
  };
  t.match(maskedSettings({ load }).load, { ...load, path: /^\/\?token=\[masked\]&ref=\{id\}$/ });
});

t.test('when.log counts lines whose text is masked', async (t) => {
  const script =
    "require('http').createServer((_, r) => { console.log('token=plum-4471'); r.end(); }).listen(process.env.PORT)";
  const run = await playAndJudge(
    {
      worker: { command: [process.execPath, '-e', script] },
      load: { requests: 3, interval: '100ms' },
      faults: [{ do: 'run', command: ['true'], when: { log: 'token=plum', nth: 2 } }],
    },
    'real',
  );
  t.equal(run.eventsOf('fault-fired').length, 1);
  t.notMatch(JSON.stringify(run.events), 'plum');
});

t.test('a reference is filled in for a real run only', async (t) => {
  process.env.GREETING = 'plum 4471';
  const script =
    "require('http').createServer((_, r) => r.end()).listen(process.env.PORT, () => console.log(process.argv[1].length))";
  const settings = {
    worker: { command: [process.execPath, '-e', script, '<{fromEnv:GREETING}>'], ready: { log: '11' } },
    load: { burst: 1 },
  };
  t.match(await playAndJudge(settings, 'real'), { metrics: { answered: 1 } });
  t.notMatch(JSON.stringify(experimentOf(settings).settings), 'plum');
});
