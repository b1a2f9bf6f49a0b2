import t from 'tap';
import { hanging } from '#harness/output/terminal/style';

const TEXT = 'word '.repeat(30).trim();

t.test('a paragraph hangs beside a short label, and goes under a long one', async (t) => {
  const layoutOf = (label) =>
    hanging(label, TEXT)
      .split('\n')
      .map((line) => [line.indexOf('word'), line.length <= 100]);
  t.same(layoutOf('x'.repeat(6)), [
    [10, true],
    [10, true],
  ]);
  t.same(layoutOf('x'.repeat(90)), [
    [-1, true],
    [4, true],
    [4, true],
  ]);
});
