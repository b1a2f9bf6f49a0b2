import t from 'tap';
import { describeRows } from '#harness/output/terminal/rows';

t.test('a column of numbers stays right-aligned when a row has none', async (t) => {
  const rows = [1200, 7, null].map((latencyMs, index) => ({ route: `r${index}`, latencyMs }));
  const lines = describeRows(rows).split('\n');
  t.same(
    lines.map(({ length }) => length),
    Array(4).fill(lines[0].length),
  );
});
