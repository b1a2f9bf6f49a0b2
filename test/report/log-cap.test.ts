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
