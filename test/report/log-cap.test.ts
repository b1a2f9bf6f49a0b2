import t from 'tap';
import { withLogCap } from '#harness/core/history/log-cap';

t.test("a run's log keeps the lines round a late signal, through a flood of losses", async (t) => {
  const stored = [];
  const sink = withLogCap((event) => stored.push(event));
  for (let atMs = 0; atMs < 100_000; atMs++) {
    sink({ type: 'logged', atMs, generation: 1, line: `${atMs}` });
    if (atMs < 60_000) sink({ type: 'dropped', atMs });
    if (atMs === 80_000) sink({ type: 'signalled', atMs });
  }
  sink({ type: 'ended', atMs: 100_000 });
  const lines = stored.flatMap(({ line }) => line ?? []);
  t.same(
    ['0', '70000', '79900', '80100', '99999'].map((line) => lines.includes(line)),
    [true, false, true, true, true],
  );
  t.ok(lines.length < 26_000);
  t.equal(lines.length + stored.reduce((sum, event) => sum + (event.lines ?? 0), 0), 100_000, 'and counts the rest');
});

/** Ten lines a millisecond, for 20 s. `at` may add events. */
function capped(at, oldestOpenMs = () => Infinity) {
  const stored = [];
  let nowMs = 0;
  const sink = withLogCap(
    (event) => stored.push(event),
    () => oldestOpenMs(nowMs),
  );
  const log = (line) => sink({ type: 'logged', atMs: nowMs, generation: 1, line });
  for (; nowMs < 20_000; nowMs++) {
    for (let count = 0; count < 10; count++) log(`served ${nowMs}`);
    at(nowMs, log, sink);
  }
  sink({ type: 'ended', atMs: nowMs });
  const times = stored.map(({ atMs, line }) => line && atMs).filter(Boolean);
  return {
    lines: stored.flatMap(({ line }) => line ?? []),
    isInOrder: times.every((atMs, at) => !(atMs < times[at - 1])),
  };
}

t.test('the lines round the sending of a request that times out are kept', async (t) => {
  const { lines, isInOrder } = capped(
    (atMs, _, sink) => atMs === 13_000 && sink({ type: 'dropped', cause: 'timeout', writtenMs: 10_000, atMs }),
    (nowMs) => (nowMs >= 10_000 && nowMs <= 13_000 ? 10_000 : Infinity),
  );
  t.same(
    [9998, 10_002, 11_500, 13_000].map((atMs) => lines.includes(`served ${atMs}`)),
    [true, true, false, true],
  );
  t.ok(isInOrder);
});

t.test('errors and rare lines are kept, through a flood of another error', async (t) => {
  const wanted = ['ERROR pool exhausted', '{"level":50,"msg":"no connection"}', 'the cache went cold'];
  const { lines } = capped((atMs, log) => {
    log(`ERROR no such user ${atMs}`);
    if (atMs === 15_000) wanted.forEach(log);
  });
  t.same(
    lines.filter((line) => wanted.includes(line)),
    wanted,
  );
  t.ok(lines.length < 30_000);
});
