// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Compose's variables have this form.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t, { type Test } from 'tap';
import { parse, stringify } from 'yaml';
import { exitdrill, exitdrillJson } from '../support/cli.js';

const API = { build: '.', command: 'node api.js', ports: ['80:3000'] };
const DB = {
  image: 'postgres:16',
  environment: { POSTGRES_USER: 'shop', POSTGRES_PASSWORD: 'hunter2hunter2', POSTGRES_DB: 'orders' },
};
const CACHE = { image: 'redis:7' };

type Files = Parameters<Test['testdir']>[0] & object;

/** Runs init on these services, in a folder of its own. */
async function init(t: Test, services: object | string, files: Files = {}, args: string[] = []) {
  const compose = typeof services === 'string' ? services : stringify({ services });
  const dir = t.testdir({ 'compose.yaml': compose, Dockerfile: 'FROM node:20\nWORKDIR /app\nCOPY . .\n', ...files });
  const { exitCode, all } = await exitdrill(dir, ['init', '--from', 'compose.yaml', ...args]);
  const file = join(dir, 'experiments/deploy.yaml');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  return { dir, exitCode, said: all, text, written: parse(text) };
}

t.test('addresses lead to the run, and a preset needs no password', async (t) => {
  const cases = {
    DATABASE_URL: ['postgres://shop:hunter2hunter2@db:5432/orders', '{db.url}'],
    WITH_QUERY: ['postgresql://shop:${NOT_SET_PW}@db/orders?sslmode=disable', '{db.url}?sslmode=disable'],
    ASYNC: ['postgresql+asyncpg://shop:p@ss/1@db/orders', 'postgresql+asyncpg://shop@127.0.0.1:{db.port}/orders'],
    OTHER: ['postgres://reader:x@db/stats', 'postgres://reader@127.0.0.1:{db.port}/stats'],
    JDBC: [
      'jdbc:postgresql://db:5432/orders?user=shop&password=hunter2hunter2',
      'jdbc:postgresql://127.0.0.1:{db.port}/orders?user=shop&password=none',
    ],
    STATS_DSN: ['host=db user=shop password=hunter2hunter2', 'host=127.0.0.1 port={db.port} user=shop password=none'],
    DOTNET: ['Host=db;Port=5432;Password=hunter2hunter2', 'Host=127.0.0.1;Port={db.port};Password=none'],
    SCRIPT: [
      'pg_isready -h db -p 5432 && PGPASSWORD=hunter2hunter2 psql -h db',
      'pg_isready -h 127.0.0.1 -p {db.port} && PGPASSWORD=none psql -h 127.0.0.1 -p {db.port}',
    ],
    DB_HOST: ['db', '127.0.0.1'],
    DB_PORT: ['5432', '{db.port}'],
    DB_PASSWORD: ['hunter2hunter2', 'none'],
    DB_ENGINE: ['db', 'db'],
    QUEUE: ['redis://:s3cret99@cache/1', '{cache.url}/1'],
    REDIS_ADDR: ['cache:6379', '127.0.0.1:{cache.port}'],
    REDIS_PASSWORD: ['s3cret99', ''],
    PAY_URL: ['http://pay-mock:8080/v1', 'http://127.0.0.1:{pay_mock.port}/v1'],
    SELF_URL: ['http://api:3000', 'http://127.0.0.1:{port}'],
  };
  const column = (index: number) => Object.fromEntries(Object.entries(cases).map(([name, row]) => [name, row[index]]));
  const { written, said } = await init(t, {
    api: { ...API, environment: column(0) },
    db: DB,
    cache: { ...CACHE, command: 'redis-server --requirepass s3cret99 --maxmemory 64mb' },
    'pay-mock': { image: 'acme/pay:2', stop_signal: 'SIGINT' },
  });
  t.same(written.worker.env, column(1));
  t.same(written.services, {
    db: { preset: 'postgres', env: { POSTGRES_USER: 'shop', POSTGRES_DB: 'orders' } },
    cache: { preset: 'redis', args: ['--maxmemory', '64mb'] },
    pay_mock: { image: 'acme/pay:2', port: 8080, stop: { signal: 'SIGINT' } },
  });
  t.notMatch(said, /Export|may connect/);
});

t.test('a host with no port keeps its service on the usual one', async (t) => {
  const { written, said } = await init(t, { api: { ...API, environment: ['DB_HOST=db'] }, db: DB });
  t.same(written.worker.env, { DB_HOST: '127.0.0.1', DB_PORT: '{db.port}' });
  t.equal(written.services.db.port, 5432);
  t.match(said, 'compose.yaml:8: api.environment.DB_HOST: has no port beside it');
});

t.test('only postgres and redis themselves are presets', async (t) => {
  const images = {
    'docker.io/library/postgres:16.2-alpine': 'postgres',
    'registry.example:5000/mirror/redis@sha256:abc': 'redis',
    'bitnami/postgresql': 'postgres',
    'redis:${NOT_SET_TAG}': 'redis',
    'rediscommander/redis-commander': undefined,
    'postgrest/postgrest': undefined,
    'prometheuscommunity/postgres-exporter': undefined,
    'redis/redisinsight': undefined,
    'postgis/postgis:16': undefined,
  };
  const others = Object.fromEntries(Object.keys(images).map((image, index) => [`s${index}`, { image }]));
  const { written } = await init(t, { api: { ...API, depends_on: Object.keys(others) }, ...others });
  t.same(
    Object.keys(others).map((name) => written.services[name].preset),
    Object.values(images),
  );
});

t.test('no secret is written or printed, and the variables to set are named', async (t) => {
  const environment = {
    JWT_SECRET: 'hunter2hunter2',
    STRIPE: '${STRIPE}',
    MAIL: 'smtp://bot:m41lpass@mail.example.com:587',
    LATER: '${NOT_SET_YET}',
    PEM: '-----BEGIN PRIVATE KEY-----\nMIIEvQ\n-----END PRIVATE KEY-----\n',
    TRACES: 'collector:4317',
    LEVEL: '${NOT_SET_LEVEL:-warn}',
  };
  const { written, text, said } = await init(
    t,
    {
      api: {
        ...API,
        healthcheck: { test: 'curl localhost:3000/up?token=t0kent0ken' },
        command: 'node api.js --api-key k3yk3yk3y',
        env_file: 'api.env',
        environment,
        links: ['db'],
      },
      db: DB,
    },
    {
      '.env': 'STRIPE=sk_4eC39HqLyjWDarjtT1zdp7dc\n',
      'api.env': '# tokens\nAPI_TOKEN=t0kent0ken\nS3_HOST=s3.example.com\n',
    },
  );
  t.notMatch(text + said, /MIIEvQ|hunter2|4eC39|m41lpass|k3yk3y|t0ken/);
  t.same(written.worker.env, {
    API_TOKEN: { fromEnv: 'API_TOKEN' },
    S3_HOST: 's3.example.com',
    JWT_SECRET: { fromEnv: 'JWT_SECRET' },
    STRIPE: { fromEnv: 'STRIPE' },
    MAIL: 'smtp://bot:{fromEnv:MAIL_PASSWORD}@mail.example.com:587',
    LATER: { fromEnv: 'NOT_SET_YET' },
    PEM: { fromEnv: 'PEM' },
    TRACES: 'collector:4317',
    LEVEL: 'warn',
  });
  t.match(said, 'Export API_KEY, API_TOKEN, JWT_SECRET, STRIPE, MAIL_PASSWORD, NOT_SET_YET and PEM.');
  for (const each of [said, text]) {
    t.match(each, 'TRACES: names collector');
    t.match(each, 'api.env:3: S3_HOST: names s3.example.com');
    t.match(each, /compose.yaml:\d+: api.environment.MAIL: names mail.example.com/);
  }
});

t.test('the Dockerfile gives the command, folder, variables, port and health check', async (t) => {
  const Dockerfile = `FROM python:3.12 AS base
ENV GREETING="hello there" PATH=/venv/bin:$PATH CONFIG=/srv/conf.ini DATA=/data/x.db URL_PREFIX=/srv/v1
WORKDIR /srv
COPY src .
FROM base
EXPOSE 8000
STOPSIGNAL SIGINT
HEALTHCHECK --interval=5s CMD curl -f http://localhost:8000/up?deep=1 || exit 1
ENTRYPOINT ["tini", "--"]
CMD ["/venv/bin/gunicorn", "-b", "0.0.0.0:8000", "--timeout", "8000", "app:app"]
`;
  const { written, said } = await init(
    t,
    { web: { build: 'web', stop_grace_period: '45s', volumes: ['data:/data'], cap_add: ['NET_ADMIN'] } },
    { web: { Dockerfile, src: { 'conf.ini': '' } } },
  );
  t.same(written.worker, {
    command: ['gunicorn', '-b', '127.0.0.1:{port}', '--timeout', '8000', 'app:app'],
    cwd: '../web/src',
    env: { GREETING: 'hello there', CONFIG: './conf.ini', DATA: '{dir}/x.db', URL_PREFIX: '/srv/v1' },
    ready: { http: '/up?deep=1' },
  });
  t.match(said, 'stop.signal SIGINT, stop.grace 45s');
  t.match(said, /web\/Dockerfile:2: ENV PATH: .*\n *compose.yaml:7: web.cap_add: /);
});

t.test('a program that the Dockerfile compiles runs as the image that Compose builds', async (t) => {
  const Dockerfile = 'FROM golang AS b\nRUN go build\nFROM scratch\nCOPY --from=b /src/api /\nENTRYPOINT ["/api"]\n';
  const { written, said } = await init(t, 'name: shop\nservices: { api: { build: ., ports: [8080] } }', { Dockerfile });
  t.match(written.worker, { image: 'shop-api', port: 8080 });
  t.match(said, 'docker compose build api');
});

t.test('an override file adds to lists and to the environment, and keeps its own places', async (t) => {
  const { written, said } = await init(
    t,
    {
      api: { ...API, environment: ['A=1', 'B=1', 'OLD_URL=http://old.example'], depends_on: ['db'] },
      db: DB,
      cache: CACHE,
    },
    {
      'compose.override.yaml':
        'services:\n  api:\n    ports: !override [4000]\n    depends_on: { cache: {} }\n    environment:\n      B: 2\n      NEW_URL: http://new.example\n',
    },
  );
  t.match(written.worker, { port: 4000, env: { A: '1', B: '2' } });
  t.same(Object.keys(written.services), ['db', 'cache']);
  t.match(said, /compose.yaml:10: api.environment.OLD_URL.*\n *compose.override.yaml:7: api.environment.NEW_URL/);
});

t.test('a shell is replaced by the server only where the image would replace it', async (t) => {
  for (const [image, script] of [
    ['node:20', 'node seed.js && node api.js'],
    ['node:20-alpine', 'node seed.js && exec node api.js'],
  ])
    await t.test(image, async (t) => {
      const Dockerfile = `FROM ${image}\nCMD node seed.js && node api.js\n`;
      const { written } = await init(t, { api: { build: '.' } }, { Dockerfile });
      t.same(written.worker.command, ['sh', '-c', script]);
    });
});

t.test('the app is the obvious service, or must be named', async (t) => {
  const api = { ...API, depends_on: ['db'] };
  const rest = { db: DB, proxy: { image: 'nginx', ports: [80] }, jobs: { build: '.', depends_on: ['db'] } };
  await t.test('obvious', async (t) => {
    const { said } = await init(t, { ...rest, ui: { ...API, depends_on: ['api'] }, api });
    t.match(said, /for the service api\..*Not taken:.*proxy: .*jobs: .*ui: /s);
  });
  const refusals: [object | string, string[], RegExp][] = [
    [{ ...rest, api, admin: api }, [], /could be the app: api, admin\. Name one with --service NAME/],
    [{ db: DB }, [], /no service that looks like an app, only db/],
    [{ api, db: DB }, ['--service', 'apj'], /has no "apj".*api/],
    [{ api }, [], /compose.yaml:8: api.depends_on: there is no service "db"/],
    [{ api: { image: 'shop:${NOT_SET_TAG}' } }, [], /compose.yaml:3: api.image: NOT_SET_TAG has no value/],
    ['FROM node:20\n', [], /is no Compose file/],
  ];
  for (const [services, args, message] of refusals)
    await t.test(message.source, async (t) => {
      const { exitCode, said, text } = await init(t, services, {}, args);
      t.same([exitCode, text], [2, '']);
      t.match(said, message);
    });
  await t.test('named, and never written over', async (t) => {
    const { dir, text, written } = await init(t, { ...rest, api, admin: api }, {}, ['--service', 'admin']);
    t.equal(written.supervisor.from.service, 'admin');
    t.equal((await exitdrill(dir, ['init', '--from', 'compose.yaml', '--service', 'api'])).exitCode, 2);
    t.equal(readFileSync(join(dir, 'experiments/deploy.yaml'), 'utf8'), text);
  });
});

t.test('two containers with one port cannot both keep it', async (t) => {
  const { written, said } = await init(t, {
    api: { ...API, environment: { PAY_URL: 'http://pay:3000' } },
    pay: { image: 'acme/pay' },
  });
  t.same([written.services.pay.port, written.worker.port], [3000, undefined]);
  t.match(said, 'api: its port 3000 is also that of pay');
});

const COMPOSE = String.raw`services:
  api:
    build: .
    command: [node, /app/api.js, "{port} it's $$HOME", "$${'$'}{dir}"]
    environment:
      PORT: 3000
      PRICE: "$$5 {a} {{ b }} \"c\" 'd' #e"
      VERSION: 1.10
      TEMPLATE: "{dir}/x"
      PAY_URL: http://pay:8080
    healthcheck: { test: [CMD, wget, -qO-, "localhost:3000/health"] }
    depends_on:
      migrate: { condition: service_completed_successfully }
  pay:
    build: pay mock
    ports: [8080]
  migrate:
    build: .
    command: sh -c "echo \"$$WORD $$TOKEN\" > migrated"
    environment: { WORD: "it's done", TOKEN: abc123abc }
`;
const SERVER = `const server = require('http').createServer((_, response) => response.end()).listen(process.env.PORT, '127.0.0.1');
process.on('SIGTERM', () => server.close());`;

t.test("what is written runs, and the programs get the file's own text", async (t) => {
  const { dir, said } = await init(t, COMPOSE, {
    'package.json': '{}',
    'api.js': `const { PRICE, VERSION, TEMPLATE, PAY_URL } = process.env;
      require('fs').writeFileSync('seen', JSON.stringify([...process.argv.slice(2), PRICE, VERSION, TEMPLATE]));
      require('http').get(PAY_URL, { agent: false }, (response) => { response.resume(); ${SERVER} });`,
    'pay mock': { Dockerfile: 'FROM node:20\nENV PORT=8080\nCMD ["node", "pay.js"]\n', 'pay.js': SERVER },
  });
  t.match(said, 'Export TOKEN and TEMPLATE.');
  const { run } = await exitdrillJson(dir, ['run', 'deploy'], { env: { TOKEN: "a'b", TEMPLATE: '{dir}/x' } });
  t.match(run.metrics, { answered: 12 });
  const read = (file: string): string => readFileSync(join(dir, file), 'utf8');
  t.same(JSON.parse(read('seen')), ["{port} it's $HOME", '${dir}', `$5 {a} {{ b }} "c" 'd' #e`, '1.10', '{dir}/x']);
  t.equal(read('migrated'), "it's done a'b\n");
});

t.test('the SQL of a first start comes before the migration, in the order of its names', async (t) => {
  const volumes = ['./sql:/docker-entrypoint-initdb.d:ro', './first.sql:/docker-entrypoint-initdb.d/0.sql'];
  const { written, said } = await init(
    t,
    {
      api: { ...API, depends_on: ['db'] },
      db: { ...DB, volumes },
      migrate: { build: '.', command: 'npm run migrate', depends_on: ['db'] },
      flyway: { image: 'flyway/flyway', depends_on: ['db'] },
    },
    { 'first.sql': '', sql: { 'b c.sql': '', 'a.sql': '', 'users.sh': '' } },
  );
  const psql = (file: string): string => `psql -Xq -v ON_ERROR_STOP=1 -f ${file} {db.url}`;
  t.same(written.prepare.command.split(' &&\n'), [
    ...['first.sql', 'sql/a.sql', "'sql/b c.sql'"].map(psql),
    'npm run migrate',
  ]);
  t.match(said, /Not taken:.*db.volumes: sql\/users.sh is no plain SQL.*flyway: runs once, from an image/s);
});
