import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { maskedSettings } from '#harness/core/config/secrets/settings';
import { idFinder, writeIds } from '#harness/engine/load/write-ids';
import { nonDefaultSettings } from '#harness/judge/baseline/non-default-settings';
import { codes } from '../support/cli.js';
import { experimentOf } from '../support/experiment.js';
import { ends, exits, judged, request, signalled, starts } from '../support/history.js';
import { LIST, ORDER, runShop, STORE, shop } from '../support/shop.js';

const orders = (as, burst = as.split(',').length) => ({ burst, ...ORDER, path: `/orders?as=${as}&n={n}` });
const audited = (audit, settings) => runShop({ load: orders('kept', 3), audit: { ...LIST, ...audit }, ...settings });
const counts = ({ metrics }) =>
  ['Kept', 'Lost', 'Repeated', 'Unconfirmed', 'Failed'].map((outcome) => metrics[`writes${outcome}`]);

t.test('every write has one of five outcomes, and a lost one fails the run with no expect', async (t) => {
  const run = await audited({}, { load: orders('kept,lost,repeated,unconfirmed,failed,kept') });
  t.same([run.metrics.writes, counts(run)], [6, [2, 1, 1, 1, 1]]);
  t.has(new Set(codes(run)), new Set(['confirmed-write-lost', 'duplicate-effect', 'write-unconfirmed']));
  t.match(run.lostWrites, [{ id: /-0{11}2$/, fellTo: 'none', answeredMs: Number }]);
  t.match(run, { verdict: 'fail', missed: [{ message: 'writesLost was 1, expected 0' }] });
});

t.test('a lost write is put down to the fault that followed it', async (t) => {
  const run = await audited(
    {},
    {
      load: [orders('lost', 2), { ...orders('kept'), start: 'restarted' }],
      faults: [{ do: 'kill', when: { answered: 2 } }],
    },
  );
  t.same([run.verdict, run.lostWrites.map(({ fellTo }) => fellTo)], ['fail', ['kill', 'kill']]);
});

t.test('writes that land late are kept, for as long as they go on landing', async (t) => {
  const run = await audited({ command: 'echo >> {dir}/reads; head -n $(wc -l < {dir}/reads) {dir}/orders' });
  t.same([run.verdict, counts(run)], ['pass', [3, 0, 0, 0, 0]]);
});

t.test('audit.http starts a worker if none is left, and logs in to it', async (t) => {
  const run = await runShop({
    worker: shop({ FAULT: 'needs-login' }),
    login: { method: 'POST', path: '/login', json: { password: 'open-sesame' }, keep: { token: 'body.token' } },
    load: { ...orders('kept', 3), headers: { Authorization: 'Bearer {token}' } },
    faults: [{ do: 'stop', when: { answered: 3 } }],
    audit: { http: '/orders', within: '10ms' },
  });
  t.same([counts(run), run.metrics.restarts, run.metrics.sent], [[3, 0, 0, 0, 0], 0, 3]);
  t.notMatch(JSON.stringify(run.events), 'zebra');
});

t.test('audit.command starts a service that a fault has left down', async (t) => {
  const script = "require('http').get('http://127.0.0.1:{store.port}', (response) => response.pipe(process.stdout))";
  const run = await audited(
    { command: [process.execPath, '-e', script] },
    { services: { store: STORE }, faults: [{ do: 'stop', service: 'store', when: { answered: 3 } }] },
  );
  t.same(counts(run), [3, 0, 0, 0, 0]);
});

t.test('with effects and no source, the done lines serve', async (t) => {
  const run = await runShop({
    worker: { ...shop(), effects: true },
    load: orders('kept,lost,repeated'),
    audit: { within: '10ms' },
  });
  t.same(counts(run), [1, 1, 1, 0, 0]);
});

t.test('an audit that cannot be believed is inconclusive, and shows its output', async (t) => {
  for (const [audit, reason] of [
    [
      { command: 'echo half; echo no such table >&2; exit 1' },
      /audit failed: .* code 1: no such table\. It gave: half/,
    ],
    [
      { command: 'echo half; sleep 60', timeout: '500ms' },
      /audit failed: it had not finished after 500 ms.*It gave: half/,
    ],
    [{ command: 'true' }, /found none of the run's ids, even where no fault came.*It gave no output/],
    [{ command: 'cat {dir}/orders {dir}/orders' }, /every one of the run's ids more than once.*It gave: [\da-f-]{36}/],
  ]) {
    const run = await audited(audit, { expect: { writesLost: 0, writesKept: 3 } });
    t.match(run, { verdict: 'inconclusive', reason });
    t.strictSame([run.metrics.writesLost, codes(run), run.missed], [null, [], []]);
  }
});

t.test('a run in which no write was answered is not a pass', async (t) => {
  const run = await audited({ command: 'true' }, { load: orders('failed'), expect: { writesLost: 0 } });
  t.match(run, { verdict: 'inconclusive', reason: 'no write was answered' });
});

t.test('the writes of an earlier run, in a store outside it, are not counted', async (t) => {
  const file = join(t.testdir(), 'orders');
  const again = (as) => audited({ command: ['cat', file] }, { worker: shop({ STORE_FILE: file }), load: orders(as) });
  t.same(counts(await again('kept,kept')), [2, 0, 0, 0, 0]);
  t.same(counts(await again('kept,lost')), [1, 1, 0, 0, 0]);
  t.equal(new Set(readFileSync(file, 'utf8').trim().split('\n')).size, 4, 'three of the load, and the control write');
});

t.test('a request that is sent again keeps its id', async (t) => {
  const run = await audited({}, { load: { ...orders('kept,unconfirmed'), retries: 1, retryAfter: '1ms' } });
  t.same(counts(run), [1, 0, 1, 0, 0]);
});

t.test('an audit with nothing to look for, or nowhere to look, is refused', async (t) => {
  const parsing = (change) => () => experimentOf({ worker: shop(), load: orders('kept'), ...change });
  t.throws(parsing({ audit: LIST, load: { burst: 1 } }), /audit: has nothing to look for/);
  t.throws(parsing({ audit: { within: '1s' } }), /audit: does not say how to read/);
  t.throws(parsing({ audit: { ...LIST, http: '/' } }), /audit\.http: cannot stand beside command/);
  t.throws(parsing({ expect: { writesLost: 0 } }), /expect\.writesLost: is measured only by an audit/);
});

t.test("each id is found once, however the output is cut and spelt, and never another run's", async (t) => {
  const runId = fc.stringMatching(/^[\da-f]{32}$/);
  const spelling = fc.constantFrom(
    String,
    (id) => id.toUpperCase(),
    (id) => id.replaceAll('-', ''),
  );
  const row = fc.tuple(fc.integer({ min: 1, max: 2 ** 31 }), spelling, fc.constantFrom('', '\n', '","', 'ff'));
  const sizes = fc.array(fc.integer({ min: 1, max: 80 }), { minLength: 1 });
  const property = fc.property(runId, fc.array(row), sizes, (own, rows, cuts) => {
    const other = writeIds(`${own[0] === '7' ? '9' : '7'}${own.slice(1)}`);
    const text = rows.map(([write, spelt, gap]) => `${spelt(writeIds(own)(write))}${gap}${other(write)} `).join('');
    const found = [];
    const find = idFinder(own, (write) => found.push(write));
    for (let [at, turn] = [0, 0]; at < text.length; turn++) {
      const size = cuts[turn % cuts.length];
      find(text.slice(at, at + size));
      at += size;
    }
    return found.join() === rows.map(([write]) => write).join();
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 16, numRuns: 300 }));
});

t.test('a duplicate that lands late is counted, though no fault came', async (t) => {
  const run = await audited({
    command: 'cat {dir}/orders; [ -e {dir}/read ] && head -n 1 {dir}/orders; touch {dir}/read',
  });
  t.same(counts(run), [2, 0, 1, 0, 0]);
});

t.test('an audit says what it could not have seen', async (t) => {
  const ofMemory = await runShop({ load: orders('kept'), audit: { http: '/orders', within: '10ms' } });
  t.match(ofMemory.notices, [/asked the process that took the writes/]);
  const ofEffects = await runShop({
    services: { store: STORE },
    worker: { ...shop(), effects: true },
    load: orders('kept'),
    faults: [{ do: 'kill', service: 'store', when: { answered: 1 } }],
    audit: { within: '10ms' },
  });
  t.match(ofEffects.notices.join(), /not what store still has/);
});

t.test('a service that has lost everything is blamed, not the worker that was killed before it', async (t) => {
  const ofService = (event) => ({ type: 'service', atMs: event.atMs, service: 'db', event });
  const write = (id, atMs) => request(id, atMs, atMs + 10, 200).map((event) => ({ ...event, write: id }));
  const run = judged([
    [...starts(0, 10), signalled(1600, 'SIGKILL', 'kill'), exits(1601, 'SIGKILL'), ...starts(1602, 1650, 2)].map(
      ofService,
    ),
    [starts(20, 100), write(1, 200), signalled(400, 'SIGKILL', 'kill'), exits(401, 'SIGKILL')],
    [starts(402, 500, 2), write(2, 1000), write(3, 1800)],
    { type: 'audit-began', atMs: 2000, runId: '0'.repeat(32) },
    { type: 'audited', atMs: 2001, stored: [[3, 3, 1]], output: '' },
    ends(2002),
  ]);
  t.same(
    run.lostWrites.map(({ fellTo }) => fellTo),
    ['service-kill', 'service-kill'],
  );
});

t.test("a password in a command's URL is not stored, and the baseline still matches", async (t) => {
  const experiment = experimentOf({
    worker: shop(),
    load: orders('kept'),
    audit: { command: ['psql', 'postgres://shop:hunter2hunter2@db/shop'] },
  });
  const stored = maskedSettings(experiment.settings);
  t.notMatch(JSON.stringify(stored), 'hunter2');
  t.same(nonDefaultSettings(experimentOf(stored), 'real'), nonDefaultSettings(experiment, 'real'));
});
