import { join } from 'node:path';
import t from 'tap';
import { compile } from '#harness/engine/load/placeholders';
import { exitdrillJson, readLines, server } from '../support/cli.js';
import { playAndJudge } from '../support/experiment.js';

async function afterLogin(t, cookies, keep, requests) {
  const SEEN = join(t.testdir({ seen: '' }), 'seen');
  const run = await playAndJudge(
    {
      worker: { command: [process.execPath, server('cookies.mjs')], env: { SEEN, COOKIES: JSON.stringify(cookies) } },
      login: { path: '/auth/login', keep },
      load: requests.map((request) => ({ burst: 1, start: 'settled', ...request })),
    },
    'real',
  );
  return { ...run, seen: readLines(SEEN).slice(1) };
}

t.test('a cookie goes to its own path, until it expires', async (t) => {
  const cookies = [
    'sid=root; Path=/; Secure; HttpOnly; Domain=shop.example; SameSite=Strict',
    'sid=admin; Path=/admin',
    'near=1',
    'old=1; Path=/; Expires=Thu, 01 Jan 1970 00:00:00 GMT',
    'gone=1; Path=/',
    'gone=deleted; Path=/; Max-Age=0',
    '__Host-later=1; Path=/; Max-Age=3600; Expires=Thu, 01 Jan 1970 00:00:00 GMT',
  ];
  const paths = ['/?a=/admin', '/admin/users', '/administrator', '/auth/me'];
  const { seen } = await afterLogin(
    t,
    cookies,
    {},
    paths.map((path) => ({ path })),
  );
  const everywhere = 'sid=root; __Host-later=1';
  t.same(
    seen.map(({ headers }) => headers.cookie),
    [everywhere, `sid=admin; ${everywhere}`, everywhere, `near=1; ${everywhere}`],
  );
});

t.test('a cookie is sent back as it was set, is kept decoded, and is masked in both forms', async (t) => {
  const { seen, events } = await afterLogin(
    t,
    ['XSRF-TOKEN=zebra%2Bab%3D%3D; Path=/', 'other=zebra-of-admin; Path=/admin'],
    { xsrf: 'cookie.XSRF-TOKEN' },
    [{ path: '/{xsrf}', headers: { 'X-XSRF-TOKEN': '{xsrf}', Cookie: 'copy={xsrf}' } }, { path: '/admin' }],
  );
  t.hasStrict(seen[0], {
    url: '/zebra%2Bab%3D%3D',
    headers: { 'x-xsrf-token': 'zebra+ab==', cookie: 'copy=zebra%2Bab%3D%3D; XSRF-TOKEN=zebra%2Bab%3D%3D' },
  });
  t.match(JSON.stringify(events), 'copy=');
  t.notMatch(JSON.stringify(events), 'zebra');
});

t.test('a kept number keeps every digit', async (t) => {
  const keep = { a: 'body.id', b: 'body.users[0].id', c: 'body.price' };
  const { seen } = await afterLogin(t, [], keep, [{ path: '/{a}/{b}/{c}' }]);
  t.equal(seen[0].url, '/1234567890123456789/-9007199254740993/1.5');
});

t.test('a compressed response is read, and one that cannot be names the cause', async (t) => {
  const loggedIn = (encoding) =>
    playAndJudge(
      {
        worker: { command: [process.execPath, server('listing.mjs')], env: { ROWS: '{dir}/rows' } },
        login: { path: `/login/${encoding}`, keep: { token: 'body.token' } },
        load: { burst: 1, path: '/compressed/gzip', okStatus: 500 },
      },
      'real',
    );
  for (const encoding of ['gzip', 'deflate', 'br'])
    t.match(await loggedIn(encoding), { rejections: [{ body: /^\[\]$/ }] });
  t.match(await loggedIn('zstd'), { verdict: 'error', reason: /keep\.token: the response's body is encoded as zstd/ });
});

t.test('every form of GraphQL selection is left alone, in a body, in JSON and in a query string', async (t) => {
  const filled = (text) => compile(text, (name) => ({ id: 'ID', n: '3', user: 'U' })[name]);
  for (const query of [
    '{ total orders{id} }',
    '{ orders  {id} }',
    '{\n  orders\n  {id}\n}',
    '# the "list\nquery List($n: Int = 1) { orders(first: $n) @cached {id}# all\n}',
    'subscription { added{user} }',
    '{ orders{...F} } fragment F on Order {id}',
    '{ node { ... on Order{id}...G } }',
    '{ a(b: "\\"(") {id} }',
  ])
    for (const text of [query, JSON.stringify({ query }), JSON.stringify([{ query }])]) t.equal(filled(text), text);
  for (const path of ['/graphql?query={orders{id}}', '/g?a=1&query=query+{orders%20{id}}']) t.equal(filled(path), path);
  t.equal(
    filled('mutation M{n} { a{n}: add(o: {n: {n}, by: [{user}]}) {id} }'),
    'mutation M3 { a3: add(o: {n: 3, by: [U]}) {id} }',
  );
  t.equal(filled('/g?query={order(ref:%22{id}%22){id}}&n={n}'), '/g?query={order(ref:%22ID%22){id}}&n=3');
  for (const text of [
    '{id}',
    '/?query={id}',
    '{"query": "{id} and {id}"}',
    'query {id}',
    '{ref: {id}}',
    '{n} of order {id}',
  ])
    t.equal(filled(text), text.replaceAll('{id}', 'ID').replaceAll('{n}', '3'));
});

t.test('check --effects does not take a selection for a write', async (t) => {
  const SEEN = join(t.testdir({ seen: '' }), 'seen');
  const body = '{"query":"{orders{id}}"}';
  const command = [process.execPath, server('recorder.mjs')];
  const args = [
    'check',
    '--only',
    'plain',
    '--effects',
    '--method',
    'POST',
    '--body',
    body,
    '--',
    'env',
    `SEEN=${SEEN}`,
  ];
  const { exitCode } = await exitdrillJson(t.testdirName, [...args, ...command]);
  t.not(exitCode, 2);
  t.same(new Set(readLines(SEEN).flatMap((seen) => (seen.method === 'POST' ? seen.body : []))), new Set([body]));
});
