import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { compile } from '#harness/engine/load/placeholders';
import { exitdrill, exitdrillJson, project, readLines, server, unwrapped } from '../support/cli.js';
import { experimentOf, playAndJudge, simulate } from '../support/experiment.js';

const UUID = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/;
const ODD = 'zebra ç"&/<{n}';
const recorder = (SEEN) => ({ command: [process.execPath, server('recorder.mjs')], env: { SEEN } });
const LOGIN = {
  method: 'POST',
  path: '/login',
  json: { user: 'test', password: 'zebra-password' },
  keep: {
    token: 'body.auth.token',
    csrf: 'header.X-Csrf',
    sid: 'cookie.sid',
    item: 'body.items[0].id',
    odd: 'body.odd',
  },
};

async function record(t, settings) {
  const file = join(t.testdir({ seen: '' }), 'seen');
  const run = await playAndJudge({ worker: recorder(file), load: { burst: 1 }, ...settings }, 'real');
  return { ...run, seen: readLines(file) };
}

const storedText = (dir) =>
  readdirSync(join(dir, 'results'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))
    .join('\n');

t.test('a login keeps values and cookies, and each is escaped for where it stands', async (t) => {
  const post = (keys) => ({ burst: 1, start: 'settled', method: 'POST', ...keys });
  const typed = (type, body) => post({ headers: { 'Content-Type': type }, body });
  const { seen, metrics } = await record(t, {
    login: [LOGIN, { path: '/confirm', headers: { 'X-Csrf': '{csrf}' } }],
    load: [
      { burst: 1, path: '/{item}/{odd}?n={n}', headers: { A: 'Bearer {token} {sid} {n}', Cookie: 'own={n}' } },
      post({ json: { odd: '{odd}', ref: '{id}', again: ['{id}'], mine: '{other} {}' }, headers: { Key: '{id}' } }),
      post({ body: '{"odd": "{odd}", "n": {n}}' }),
      typed('application/x-www-form-urlencoded', 'odd={odd}'),
      typed('text/xml', '<a>{odd}</a>'),
      typed('text/plain', '{odd} { n } {0}'),
    ],
  });
  t.match(metrics, { sent: 6, answered: 6 }, 'the login is not load');
  const [, confirm, get, json, ...raw] = seen;
  t.hasStrict(confirm.headers, { 'x-csrf': 'csrf-zebra-value', cookie: 'sid=session-zebra-value; step=1' });
  t.hasStrict(get, {
    url: `/7/${encodeURIComponent(ODD)}?n=1`,
    headers: { a: 'Bearer token-zebra-value session-zebra-value 1', cookie: 'own=1; sid=session-zebra-value' },
  });
  const { key } = json.headers;
  t.match(key, UUID);
  t.equal(json.headers['content-type'], 'application/json');
  t.strictSame(JSON.parse(json.body), { odd: ODD, ref: key, again: [key], mine: '{other} {}' });
  t.strictSame(
    raw.map(({ body }) => body),
    [
      `{"odd": ${JSON.stringify(ODD)}, "n": 1}`,
      `odd=${encodeURIComponent(ODD)}`,
      '<a>zebra ç&#34;&#38;/&#60;{n}</a>',
      `${ODD} { n } {0}`,
    ],
  );
});

const typedServer = (t) => {
  const SEEN = join(t.testdir({ seen: '' }), 'seen');
  return async (settings) => {
    await playAndJudge(
      { worker: { command: [process.execPath, server('typed.mjs')], env: { SEEN } }, ...settings },
      'real',
    );
    return readLines(SEEN);
  };
};

for (const keeper of ['login', 'flow']) {
  const afterKeeping = (keep, requests) => {
    const first = { method: 'POST', path: '/api/carts/values', keep };
    return keeper === 'login'
      ? { login: first, load: { burst: 1, flow: requests } }
      : { load: { burst: 1, flow: [first, ...requests] } };
  };

  t.test(`a value that a ${keeper} keeps goes back with its type, where it is a whole value of json`, async (t) => {
    const names = ['small', 'long', 'price', 'flag', 'digits', 'word'];
    const seen = await typedServer(t)(
      afterKeeping(
        { ...Object.fromEntries(names.map((name) => [name, `body.${name}`])), header: 'header.location' },
        [
          { json: names.map((name) => `{${name}}`) },
          { json: '{small}' },
          { json: { '{small}': '{small}', in: 'no. {small}', two: '{small}{small}', quoted: '"{small}' } },
          { json: { n: '{n}', header: '{header}' } },
          { body: '{"text": "{small}", "bare": {digits}}' },
        ].map((request) => ({ method: 'POST', path: '/', ...request })),
      ),
    );
    t.strictSame(
      seen.map(({ body }) => body),
      [
        '[7,9007199254740993,-1.5,false,"7","a \\"b\\""]',
        '7',
        '{"7":7,"in":"no. 7","two":"77","quoted":"\\"7"}',
        '{"n":"1","header":"7"}',
        '{"text": "7", "bare": 7}',
      ],
    );
  });

  t.test(`a relative address that a ${keeper} keeps starts from the request that gave it`, async (t) => {
    const keep = { beside: 'header.location', up: 'header.x-up', query: 'header.x-query', root: 'header.x-root' };
    const steps = Object.keys(keep).map((name) => ({ path: `{${name}}` }));
    const seen = await typedServer(t)(afterKeeping(keep, [...steps, { path: '/{beside}' }]));
    t.same(
      seen.map(({ url }) => url),
      ['/api/carts/7', '/api/orders/7', '/api/carts/values?page=2', '/7', '/7'],
    );
  });
}

t.test('a GraphQL selection is left alone, and a placeholder beside it is not', async (t) => {
  const filled = (text) => compile(text, (name) => ({ id: 'ID', n: '3' })[name]);
  for (const query of ['{orders{id}}', 'query { orders {id} }', 'query {\n  orders {id}\n}', '{ a(b: 1){id} c{n} }'])
    for (const text of [query, JSON.stringify({ query })]) t.equal(filled(text), text);
  t.equal(filled('mutation { add(ref: "{id}", n: {n}) {id} }'), 'mutation { add(ref: "ID", n: 3) {id} }');
  t.equal(
    filled(JSON.stringify({ query: 'mutation { add(ref: "order {id}") {id} }', variables: { a: 'ref {id} b' } })),
    JSON.stringify({ query: 'mutation { add(ref: "order ID") {id} }', variables: { a: 'ref ID b' } }),
  );
  t.equal(filled('mutation { add(note: "for {id} only") {id} }'), 'mutation { add(note: "for ID only") {id} }');
  t.equal(filled('{"query": "red shoes {n} pairs"}'), '{"query": "red shoes 3 pairs"}', 'a search is not GraphQL');
});

t.test('no secret of a login is stored or shown, and a rejected body is', async (t) => {
  const dir = project(t, {
    worker: recorder('{dir}/seen'),
    login: { ...LOGIN, json: { ...LOGIN.json, pin: { fromEnv: 'PIN' } } },
    load: {
      burst: 4,
      headers: { Authorization: 'Bearer {token}' },
      mix: { find: { path: '/{odd}', method: 'POST', json: { odd: '{odd}' } }, admin: { path: '/refuse' } },
    },
  });
  const env = { PIN: 'zebra "pin" value' };
  const { all } = await exitdrill(dir, ['run', 'x', '--junit', 'results/junit.xml'], { env });
  t.match(unwrapped(all), /admin 401 \{"error": "not for you", "got": "Bearer \S+"\}/);
  t.match(all, /route +sent +answered +rejected .*\n *find +2 +2 +0 .*\n *admin +2 +0 +2 /);
  const report = await exitdrill(dir, ['report', '--json']);
  t.match(JSON.parse(report.stdout).runs[0].rejections, [{ status: 401, route: 'admin', body: 'not for you' }]);
  t.match(storedText(dir), 'gave out');
  t.match(readFileSync(join(dir, 'results/report.html'), 'utf8'), 'Rejected responses');
  t.same([all, report.all, storedText(dir)].join('\n').match(/.{0,40}zebra.{0,40}/g) ?? [], []);
});

t.test('a login that fails, or lacks a value, says where and why', async (t) => {
  for (const [login, reason] of [
    [
      [LOGIN, { path: '/refuse', headers: { Authorization: '{token}' } }],
      /login\[1\]: GET \/refuse answered 401: .*not for/,
    ],
    [{ ...LOGIN, keep: { a: 'body.auth.tokn' } }, /login\.keep\.a: .* no body\.auth\.tokn\. Did you mean "token"\?/],
    [
      { ...LOGIN, keep: { a: 'cookie.sidd' } },
      /login\.keep\.a: the response has no cookie sidd\. Did you mean "sid"\?/,
    ],
  ]) {
    const run = await record(t, { login });
    t.match(run, { ending: 'bad-input', reason, metrics: { sent: 0 } });
    t.notMatch(run.reason, 'zebra');
  }
});

t.test("a placeholder that nothing keeps is refused, where it cannot be the user's own text", async (t) => {
  const parsing =
    (load, rest = { login: LOGIN }) =>
    () =>
      experimentOf({ worker: recorder('x'), load: { burst: 1, ...load }, ...rest });
  t.throws(parsing({ headers: { A: '{tokn}' } }), /load\.headers\.A: has \{tokn\}, which no .* Did you mean "token"\?/);
  t.throws(parsing({ mix: { a: { path: '/{user}' } } }), /load\.mix\.a\.path: has \{user\}/);
  t.throws(parsing({ json: { a: '{tokn}' } }), /load\.json\.a: has \{tokn\}/);
  t.throws(parsing({}, { login: { ...LOGIN, path: '/{token}' } }), /login\.path: has \{token\}/);
  t.throws(parsing({ json: { ref: { id: null } } }), /load\.json\.ref: is a mapping to YAML.*"\{id\}"/);
  t.throws(parsing({ json: {}, body: 'a' }), /load\.json: cannot stand beside body/);
  t.doesNotThrow(parsing({ path: '/?q={anything}', body: 'Dear {customer}' }));
  t.doesNotThrow(parsing({ path: '/{user}' }, {}));
  t.doesNotThrow(parsing({ path: '/{ID}' }, {}));
});

t.test("a word in braces that may be the user's own is left as it is, with a notice if it may be a typo", async (t) => {
  const validated = async (settings) => {
    const { exitCode, stderr } = await exitdrill(project(t, { load: { burst: 1 }, ...settings }), ['validate']);
    return [
      exitCode,
      [...unwrapped(stderr).matchAll(/(\S+) has (\S+), which is left/g)].map((found) => `${found[1]} ${found[2]}`),
    ];
  };
  t.same(
    await validated({
      services: { db: { preset: 'redis' } },
      prepare: { command: `echo 'const {PORT} = {db.name}' \${dirr} {prot}` },
      worker: {
        command: ['x', '{PORT}', '{name}'],
        env: { A: '{dirr}/a', B: '{db.ulr}', C: '{db.host}:{db.port}{dir}' },
      },
    }),
    [
      0,
      [
        'prepare.command {prot}',
        'worker.command[1] {PORT}',
        'worker.env.A {dirr}',
        'worker.env.B {db.ulr}',
        'worker.env.C {db.host}',
      ],
    ],
  );
  const { notices, verdict } = await simulate({
    worker: { fixture: {} },
    load: { burst: 1, path: '/{oder}/{n}?q={own}' },
  });
  t.same(
    [verdict, notices.filter((notice) => notice.includes('{'))],
    ['pass', ['load.path has {oder}, which is left as it is written. The placeholders there are {id}, {n}, {run}']],
  );
});

const typedLoad = (worker) => `worker: ${JSON.stringify(worker)}
load:
  burst: 1
  method: POST
  json: { n: 2, text: "2", yes: true, word: "true", none: null, list: [1.5, "1.5"], zip: 007, password: 1234,
    empty: {}, key: { fromEnv: KEY }, set: 1 }
`;
const WITH_KEY = { env: { KEY: 'a "b"' } };

t.test('json keeps its types, also through --set, and takes fromEnv', async (t) => {
  const dir = project(t, typedLoad(recorder('seen')));
  await exitdrill(
    dir,
    ['run', 'x', '--set', 'load.json.set=3', '--set', 'load.json.more={a: false, b: "4"}'],
    WITH_KEY,
  );
  t.strictSame(JSON.parse(readLines(join(dir, 'experiments/seen'))[0].body), {
    ...{ n: 2, text: '2', yes: true, word: 'true', none: null, list: [1.5, '1.5'], zip: '007', password: 1234 },
    ...{ empty: {}, key: 'a "b"', set: 3, more: { a: false, b: '4' } },
  });
});

t.test('a stored run with a masked json body still matches its baseline', async (t) => {
  const dir = project(t, typedLoad({ fixture: { work: '1ms' } }));
  await exitdrill(dir, ['accept', '--sim', 'x'], WITH_KEY);
  const { run } = await exitdrillJson(dir, ['run', '--sim', 'x', '--require-baseline'], WITH_KEY);
  const again = await exitdrillJson(dir, ['report']);
  t.same([run.verdict, again.run.verdict, again.run.baseline], ['pass', 'pass', run.baseline]);
  t.notMatch(storedText(dir), /password"?: "?1234/);
});

t.test('a mix is dealt by weight, evenly and the same every time, with a row for each route', async (t) => {
  const run = await simulate({
    worker: { fixture: { work: '10ms' } },
    load: { requests: 10, interval: '20ms', mix: { order: { method: 'POST' }, browse: { weight: 4 } } },
  });
  t.equal([...run.history.requests].map(({ route }) => route[0]).join(''), 'bbobbbbobb');
  t.hasStrict(run.routes, [
    { route: 'order', sent: 2, answered: 2, rejected: 0, dropped: 0, latencyP50Ms: 10 },
    { route: 'browse', sent: 8, answered: 8 },
  ]);
});

t.test('a phase that overlaps begins with the one before, and the next waits for both', async (t) => {
  const startsOf = async (overlap) => {
    const { eventsOf } = await simulate({
      worker: { fixture: { work: '10ms' } },
      load: [
        { rate: '10/s', duration: '1s' },
        { rate: '10/s', duration: '300ms', after: '200ms', overlap },
        { burst: 1 },
      ],
    });
    return eventsOf('phase-began').map(({ atMs }, _, [first]) => Math.round(atMs - first.atMs));
  };
  t.same(await startsOf(false), [0, 1200, 1500]);
  t.same(await startsOf(true), [0, 200, 1000]);
});
