import t from 'tap';
import { Journal } from '#harness/core/history/journal';
import { NO_MASKS } from '#harness/core/world/world';
import { answerOfCommand, answerOfRoute } from '#harness/engine/audit/invariants/answer';
import { awaitCatchUp } from '#harness/engine/audit/invariants/catch-up';
import { routeOf } from '#harness/engine/load/route';
import { VirtualClock } from '#harness/worlds/simulated/clock';

const ofCommand = (end, output, errors, expected, masks = NO_MASKS) =>
  answerOfCommand({ failure: end ? `its command ended with ${end}` : null, output, errors }, expected, masks);

t.test('what a command says about an invariant', async (t) => {
  const refused = 'psql: error: connection to server at "127.0.0.1", port 1 failed: Connection refused';
  const cases = [
    ['held', '', 'anything', '', undefined],
    ['held', '', ' 0\r\n\r\n', '', '0'],
    ['held', '', '\n', 'NOTICE: nothing to do', ''],
    ['held', '', 'a\r\nb\r\n', '', 'a\nb'],
    ['broken', '', '10\n', '', '0'],
    ['broken', '', '', '', 'ok'],
    ['broken', '', '7|connection refused\n', '', ''],
    ['broken', '', '7\n', 'error: order 7 has no job', ''],
    ['broken', 'code 1', '', '', undefined],
    ['broken', 'code 1', 'ok', '', 'ok'],
    ['broken', 'code 11', '', 'Error: database disk image is malformed (11)', 'ok'],
    ['unknown', '', '', 'psql:q.sql:1: ERROR:  relation "orders" does not exist', ''],
    ['unknown', '', '', 'psql:q.sql:1: ERROR:  canceling statement', undefined],
    ['unknown', '', '0\n', refused, '3'],
    ['unknown', '', 'NOAUTH Authentication required.\n', '', undefined],
    ['unknown', '', 'LOADING Redis is loading the dataset in memory\n', '', ''],
    ['unknown', 'code 2', '', refused, ''],
    ['unknown', 'code 1', '', 'Could not connect to Redis at 127.0.0.1:1: Connection refused', ''],
    ['unknown', 'code 5', '', 'Error: in prepare, database is locked (5)', ''],
    ['unknown', 'code 127', '', 'sh: 1: pqsl: not found', undefined],
    ['unknown', 'SIGKILL', '', '', undefined],
  ];
  for (const [result, ...end] of cases) t.equal(ofCommand(...end).result, result, JSON.stringify(end));
});

t.test('what a route says about an invariant', async (t) => {
  const route = routeOf({ path: '/verify' }, { min: 200, max: 299 });
  const cases = [
    ['held', { status: 204 }],
    ['held', { status: 0 }],
    ['held', { status: 200 }, '[]\n', '[]'],
    ['broken', { status: 200 }, '[7]', '[]'],
    ...[404, 409, 500, 503, 9].map((status) => ['broken', { status }]),
    ...[302, 401, 408, 429, 502, 504, 16].map((status) => ['unknown', { status }]),
    ['unknown', { status: 503 }, '', undefined, true],
    ['unknown', { status: 500 }, 'connect ECONNREFUSED 127.0.0.1:5432'],
    ['unknown', { cause: 'reset' }],
  ];
  for (const [result, end, body = '', expected, hasRetryAfter] of cases)
    t.equal(
      answerOfRoute(route, { end, body, hasRetryAfter }, expected, NO_MASKS).result,
      result,
      JSON.stringify([end, body]),
    );
});

t.test('what was seen is masked and bounded', async (t) => {
  const masks = { ...NO_MASKS, text: (text) => text.replaceAll('zebra', '***') };
  const { seen } = ofCommand('', 'zebra '.repeat(10_000), '', 'zebra', masks);
  t.match(seen, /^its command printed "\*\*\* .*…", where "\*\*\*" was expected$/);
  t.ok(seen.length < 400);
});

const HELD = { result: 'held' };
const broken = (output) => ({ result: 'broken', seen: 'rows', output: String(output) });

/** `answerAt` gives the answer at a time. `busyShare` is how much of its time the worker waits for a core. */
function catchUp(answerAt, { busyShare = 0, output = '' } = {}) {
  const [clock, journal] = [new VirtualClock(), new Journal(() => {})];
  let [end, tries] = [undefined, 0];
  const sample = () => {
    journal.record({ type: 'sampled', workerWaitMs: 100 * busyShare, stealMs: 0 });
    clock.after(100, sample);
  };
  clock.after(100, sample);
  const ask = (_, done) => {
    tries++;
    done(answerAt(clock.nowMs()), clock.nowMs());
  };
  awaitCatchUp({ clock, journal }, { withinMs: 2000, timeoutMs: 30_000, output }, ask, (answer) => {
    end = { ...answer, atMs: clock.nowMs(), tries };
  });
  while (!end) clock.step();
  return end;
}

t.test('an invariant that holds is asked once, and a broken one for as long as within', async (t) => {
  t.has(
    catchUp(() => HELD),
    { result: 'held', atMs: 0, tries: 1 },
  );
  t.has(
    catchUp(() => broken(7)),
    { result: 'broken', atMs: 2000 },
  );
  t.has(
    catchUp((atMs) => (atMs < 2000 ? broken(7) : HELD)),
    { result: 'held' },
  );
  t.has(
    catchUp(() => ({ result: 'unknown', retry: 'never' })),
    { result: 'unknown', tries: 1 },
  );
});

t.test('a system that is catching up gets more time, and an output that only changes does not', async (t) => {
  const rowsLeft = (atMs) => 'row\n'.repeat(10 - Math.floor(atMs / 1000));
  t.has(
    catchUp((atMs) => (atMs < 10_000 ? broken(rowsLeft(atMs)) : HELD)),
    { result: 'held' },
  );
  t.has(
    catchUp((atMs) => (atMs < 9000 ? broken(atMs) : HELD), { output: '9000' }),
    { result: 'held' },
  );
  t.has(
    catchUp((atMs) => broken(`at ${1e6 + atMs}`)),
    { result: 'broken', atMs: 2000 },
  );
  t.match(
    catchUp((atMs) => broken(1e6 - atMs)),
    { result: 'unknown', seen: /^the system was still catching up/ },
  );
});

t.test('within begins once the store answers', async (t) => {
  const loading = { result: 'unknown', retry: 'later', seen: 'LOADING' };
  t.has(
    catchUp((atMs) => (atMs < 5000 ? loading : atMs < 6500 ? broken(7) : HELD)),
    { result: 'held' },
  );
  t.match(
    catchUp(() => loading),
    { result: 'unknown', seen: /^there was still no answer/ },
  );
});

t.test('time spent waiting for a core is no time to catch up in', async (t) => {
  const late = (atMs) => (atMs < 3500 ? broken(7) : HELD);
  t.has(catchUp(late), { result: 'broken' });
  t.has(catchUp(late, { busyShare: 0.5 }), { result: 'held' });
  t.has(
    catchUp(() => broken(7), { busyShare: 2 }),
    { result: 'broken', atMs: 8000 },
  );
});
