import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { freePort } from '#harness/worlds/os/ports';
import { exitdrill, exitdrillJson, project } from '../support/cli.js';

const EXPERIMENT = { worker: { fixture: { work: '10ms' } }, load: { burst: 1 } };

t.test("no option overwrites a file that is not exitdrill's output", async (t) => {
  const dir = project(t, EXPERIMENT, {
    'index.html': '<!doctype html>\n<html lang="en"><title>Shop</title>',
    'README.md': '## Shop\n',
    'jest.xml': '<?xml version="1.0"?>\n<testsuites>\n<testsuite name="cart"/></testsuites>',
  });
  const own = ['--junit', 'junit.xml', '--markdown', 'summary.md'];
  t.equal((await exitdrill(dir, ['run', '--sim', 'x', ...own])).exitCode, 0);
  for (const args of [
    ['report', '--out', 'experiments/x.yaml'],
    ['report', '--out', 'index.html'],
    ['report', '--junit', 'jest.xml'],
    ['report', '--markdown', 'junit.xml'],
    ['run', '--sim', 'x', '--markdown', 'README.md'],
    ['run', '--sim', 'x', '--junit', 'experiments/x.yaml'],
    ['playground', 'x', '--out', 'index.html'],
  ]) {
    const read = (): string => readFileSync(join(dir, args.at(-1)), 'utf8');
    const before = read();
    t.match(
      await exitdrill(dir, args),
      { exitCode: 2, stderr: /exists, and is not a (page|report) that exitdrill wrote/ },
      args.join(' '),
    );
    t.equal(read(), before);
  }
  t.match(await exitdrill(dir, ['report', '--junit', 'both', '--markdown', './both']), { exitCode: 2, stderr: /too/ });
  for (const args of [
    ['report', ...own],
    ['playground', 'x'],
  ])
    for (const time of ['first', 'again']) t.equal((await exitdrill(dir, args)).exitCode, 0, `${args[0]}, ${time}`);
});

t.test("a lesson does not overwrite a picture that has its picture's name", async (t) => {
  const drawing = '<svg><text>mine</text></svg>';
  const dir = t.testdir({ 'a.md': '<!-- exitdrill abrupt timeline --><!-- /exitdrill -->', 'a.abrupt.svg': drawing });
  t.match(await exitdrill(dir, ['lessons', 'a.md']), { exitCode: 2, stderr: /a\.abrupt\.svg.*Rename it/ });
  t.equal(readFileSync(join(dir, 'a.abrupt.svg'), 'utf8'), drawing);
});

t.test('runs that have the same env.PORT take turns', async (t) => {
  const dir = project(t, { ...EXPERIMENT, worker: { ...EXPERIMENT.worker, env: { PORT: `${await freePort()}` } } });
  const { document } = await exitdrillJson(dir, ['run', 'x', '--repeat', '3', '--parallel', '3']);
  t.same(
    document.runs.map(({ metrics }) => [metrics.answered, metrics.restarts]),
    Array(3).fill([1, 0]),
  );
});

for (const [shape, piece] of [
  ['prose', 'Some *words*, a [link](a.md) and `code`.\n\n'],
  ['one list', '- a\n'],
  ['one paragraph', '`a` *b* '],
])
  t.test(`a lesson at the limit of its size needs no large heap: ${shape}`, async (t) => {
    const dir = t.testdir();
    const [inCode, marker] = ['`<!-- exitdrill nope -->` ', '<!-- exitdrill abrupt dropped -->'];
    const body = piece.repeat((16 * 2 ** 20 - 200) / piece.length) + inCode;
    writeFileSync(join(dir, 'a.md'), `${body}${marker}<!-- /exitdrill -->\n`);
    const env = { NODE_OPTIONS: '--max-old-space-size=512' };
    t.equal((await exitdrill(dir, ['lessons', 'a.md'], { env })).exitCode, 0);
    t.ok(readFileSync(join(dir, 'a.md'), 'utf8') === `${body}${marker}6<!-- /exitdrill -->\n`);
  });
