/** Writes that are known by the server's id, read back one by one or found in a listing. */
import t from 'tap';
import { firstPage, nextPage } from '#harness/engine/audit/next-page';
import { Page } from '#harness/engine/audit/page';
import { pathOfNoWrite } from '#harness/engine/audit/read-back';
import { serverIdFinder } from '#harness/engine/audit/server-ids';
import { codes, server } from '../support/cli.js';
import { experimentOf, playAndJudge } from '../support/experiment.js';

const STEP = { method: 'POST', path: '/?n={n}', keep: { order: 'body.id' }, write: 'order' };
const EACH = { each: '/records/{order}' };
const flows = (step = {}, requests = 5) => ({ requests, interval: '1ms', flow: [{ ...STEP, ...step }] });
const settingsOf = (audit, env = {}, settings = {}) => ({
  worker: { command: [process.execPath, server('records.mjs')], env: { ROWS: '{dir}/rows', ...env } },
  load: flows(),
  audit: { within: '10ms', ...audit },
  ...settings,
});
const audited = (...args) => playAndJudge(settingsOf(...args), 'real');
const isUnread = (t, run, reason) => {
  t.match(run, { verdict: 'inconclusive', reason });
  t.strictSame([run.metrics.writesLost, codes(run)], [null, []]);
};
const loses = (t, run, writesLost) =>
  t.match(run, { verdict: writesLost ? 'fail' : 'pass', metrics: { writesLost, writesKept: 5 - writesLost } });

t.test('404 and 410 are losses, an error is tried again, and each flow reads with its own cookies', async (t) => {
  loses(t, await audited({ each: '/own/{order}' }), 0);
  for (const how of ['gone', 'flaky']) loses(t, await audited({ each: `/${how}/{order}` }, { DROP: '2,4' }), 2);
  const byAddress = { load: flows({ keep: { order: 'header.location' } }) };
  const run = await audited({ each: '{order}' }, { DROP: '3' }, byAddress);
  t.match(run.lostWrites, [{ id: /^\/records\/[\da-f-]{36}$/ }]);
});

t.test('a write that carries {id} is read back by it, answered or not', async (t) => {
  const load = { requests: 5, interval: '1ms', method: 'POST', path: '/fails?n={n}&id={id}' };
  const { metrics } = await audited({ each: '/records/{id}' }, { DROP: '4' }, { load });
  t.has(metrics, { writesKept: 3, writesLost: 1, writesUnconfirmed: 1, writesRepeated: null });
});

t.test('nothing is claimed of a named write that was not answered', async (t) => {
  const { metrics } = await audited(EACH, {}, { load: flows({ path: '/fails?n={n}' }) });
  t.has(metrics, { writes: 5, writesKept: 4, writesUnknown: 1, writesFailed: null, writesUnconfirmed: null });
});

t.test('a path that cannot tell what is stored gives neither a loss nor a pass', async (t) => {
  const faults = [{ do: 'kill', when: { answered: 5 } }];
  isUnread(t, await audited({ each: '/typo/{order}' }, {}, { faults }), /audit\.each is not the path of a write.*404/);
  for (const [each, reason] of [
    ['/app/{order}', /answered 200 for an id that no write has/],
    ['/filter?id={order}', /answered 200 for an id that no write has/],
    ['/broken/{order}', /500: "row is undefined"\. Only 404 and 410/],
  ])
    isUnread(t, await audited({ each }, { DROP: '2' }), reason);
});

t.test('an id that the server gives again is a loss, whether the load or the audit gets it', async (t) => {
  const env = { IDS: 'count', DROP: '3' };
  const faults = [{ do: 'kill', when: { answered: 3 } }];
  // Each phase starts after the last has ended, so the ids are given in this order.
  const load = ['1', '2', '3', '4', '5'].map((n) => ({
    ...flows({ name: 'order', path: `/?n=${n}` }, 1),
    ...(n === '4' && { start: 'restarted' }),
  }));
  for (const audit of [EACH, { http: '/all' }]) {
    const run = await audited(audit, env, { load, faults });
    t.match(run.lostWrites, [{ id: '3', reused: true, fellTo: 'kill' }]);
    t.match(run.findings, [{ message: /such as 3, the server gave the same id to a later write/ }]);
    loses(t, run, 1);
  }
  const run = await audited(EACH, env, { load: load.slice(0, 3), faults });
  t.match(run, { metrics: { writesLost: 1 }, lostWrites: [{ id: '3', reused: true }] });
});

t.test('a value that all writes share is no id, and a second write of a flow to its record is no loss', async (t) => {
  isUnread(t, await audited(EACH, { IDS: 'same' }), /gave one id to several writes, even where no fault came/);
  const load = { ...flows(), flow: [STEP, { ...STEP, path: '/?n={n}&id={order}' }] };
  t.match(await audited(EACH, {}, { load }), { verdict: 'pass', metrics: { writesKept: 10 } });
});

t.test('a write that lands late is kept, and one that its own flow removes is not called lost', async (t) => {
  loses(t, await audited({ each: '/late/{order}' }), 0);
  const load = { ...flows(), flow: [STEP, { method: 'DELETE', path: '/records/{order}' }] };
  isUnread(t, await audited(EACH, {}, { load }), /Either step 2 \(DELETE \/records\/\{order\}\) removes the write/);
});

t.test("the effects file is searched for the server's ids, and a secret in one is masked", async (t) => {
  const settings = settingsOf({}, { IDS: 'count', DROP: '2' });
  const ofEffects = await playAndJudge({ ...settings, worker: { ...settings.worker, effects: true } }, 'real');
  t.match(ofEffects.lostWrites, [{ id: /^\d$/ }]);
  const load = flows({ path: '/?n={n}&id=zebra-crossing-77.{n}' });
  const run = await audited(EACH, { DROP: '2', API_TOKEN: 'zebra-crossing-77' }, { load });
  t.match(run.lostWrites, [{ id: /^\*\*\*\.2#/ }]);
  t.notMatch(JSON.stringify(run.eventsOf('audited')), 'zebra');
});

t.test('pages are followed by an address or a cursor', async (t) => {
  const ofAddress = { http: '/address', next: 'body.links.next' };
  loses(t, await audited(ofAddress), 0);
  loses(t, await audited(ofAddress, { DROP: '2' }), 1);
  loses(t, await audited({ http: '/cursor?from={next}', next: 'body.cursor' }, { IDS: 'count', DROP: '4' }), 1);
});

t.test('pages that were not all read are no loss', async (t) => {
  for (const [http, next, reason] of [
    ['/loop', 'body.next', /pages go round in a loop/],
    ['/fails', 'body.next', /GET \/fails answered 500/],
    ['/all', 'body.next', /has no body\.next.*Correct audit\.next/],
  ])
    isUnread(t, await audited({ http, next }, { DROP: '2' }), reason);
});

t.test('the next page is on the worker, or is not asked for', async (t) => {
  const after = (next, listing = '/a') =>
    nextPage('body.next', listing, { path: '/a?p=1', headers: [], json: { next }, hosts: ['127.0.0.1:80'] });
  for (const next of ['https://shop.invalid/a', '//shop.invalid/a', '/\\shop.invalid/a', 'http://127.0.0.1:81/a'])
    t.match(after(next), { problem: /not on the worker/ });
  t.same(after('?p={id}'), { path: '/a?p=%7Bid%7D' });
  t.match(after('eyJhIjoxfQ=='), { problem: /If it is a cursor.*\?cursor=\{next\}/ });
  t.match(after({ href: '/b' }), { problem: /name a field with an address/ });
  t.same(after('/+a=', '/a?c={next}&n=2'), { path: '/a?c=%2F%2Ba%3D&n=2' });
  t.same([after(null), after(''), after(undefined)], ['last', 'last', 'absent']);
  t.same(['/a?c={next}&n=2', '/a?c={next}'].map(firstPage), ['/a?n=2', '/a']);
});

t.test('an id is found only where it cannot be something else', async (t) => {
  const search = (ids, listing, source = 'body.id') => {
    const route = { write: 'order', step: { keep: { order: source } } };
    const [found, page] = [[], new Page()];
    page.add(listing);
    const writes = ids.map((serverId, write) => ({ serverId, write, route }));
    return serverIdFinder(writes, [route], (write) => found.push(ids[write]))(page) ?? found;
  };
  t.same(search(['1', '2', '3'], '{"total":2,"rows":[{"id":1,"qty":2,"user":{"id":3}}],"links":[2]}'), ['1']);
  t.same(search(['1', '2'], '[{"id":2,"orderId":1}]', 'body.orderId'), ['1']);
  t.same(search(['1', '2'], '[{"id":2}]', 'body.orderId'), ['2']);
  t.same(search(['1', '2', '12'], ' 12\r\n1\n'), ['12', '1']);
  t.same(search(['9007199254740993'], '[{"id":9007199254740992}]'), []);
  for (const listing of [' id\n----\n 1\n(2 rows)', '1|2', '1\n2\n3\n2', '{"a":[{"id":1}],"b":[{"id":2}]}'])
    t.match(search(['1', '2'], listing), /could match anything.*Use audit\.each/);
  t.match(search(['1'], '[{"id":1}]', 'body.number'), /with the field number/);
  const listing = 'order:ord_abcdef, my-first-post-2 xord_ghijkl "ab\\/cd\\u002Bef="';
  t.same(search(['ord_abcdef', 'my-first-post', 'ord_ghijkl', 'ab/cd+ef='], listing), ['ord_abcdef', 'ab/cd+ef=']);
});

t.test("the id of no write has the form of a write's", async (t) => {
  const of = (each, path, id) => pathOfNoWrite({ route: { request: { path: each } }, name: 'order' }, path, id);
  t.equal(of('/v1/{cart}/{order}?limit=1', '/v1/1/1?limit=1', '1'), '/v1/1/1000000001?limit=1');
  t.equal(of('{order}', '/v1/o/7.json', 'http://a/v1/o/7.json'), '/v1/o/1000000007.json');
  t.equal(of('/{order}', '/5f1d7f3e9b2c4a0012ab34cf', '5f1d7f3e9b2c4a0012ab34cf'), '/5f1d7f3e9b2c4a0067de89fc');
});

t.test('an audit that could not find a write is refused, with its place', async (t) => {
  const payment = { ...STEP, keep: { payment: 'body.id' }, write: 'payment' };
  const two = { load: { ...flows(), flow: [STEP, payment] } };
  for (const [audit, settings, message] of [
    [{ each: '/o/{ordr}' }, {}, /audit\.each: has \{ordr\}.*load\.flow\[0\].*Did you mean "?order/],
    [{ each: '/o/{id}' }, {}, /audit\.each: has \{id\}.*no value for.*order/],
    [{ each: '/o' }, {}, /audit\.each: has no \{order\}/],
    [EACH, two, /has no \{payment\}.*load\.flow\[1\]/],
    [{ ...EACH, headers: { A: '{payment}' } }, two, /audit\.headers\.A: has \{payment\}/],
    [EACH, { load: flows({ write: undefined }) }, /nothing to look for.*write: NAME/],
    [{ ...EACH, http: '/o' }, {}, /audit\.each: cannot stand beside http/],
    [{ ...EACH, next: 'body.next' }, {}, /audit\.next: applies only to audit\.http/],
    [{ http: '/o', next: 'next' }, {}, /audit\.next: .*body\.FIELD/],
    [{ http: '/o?c={next}' }, {}, /audit\.http: has \{next\}, and no field/],
    [{ http: '/o/{next}', next: 'body.next' }, {}, /outside its query/],
  ])
    t.throws(() => experimentOf(settingsOf(audit, {}, settings)), message);
});
