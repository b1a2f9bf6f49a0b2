import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { withYamlValue } from '#harness/core/config/yaml-edit';
import { exitdrill } from '../support/cli.js';
import { marker } from '../support/lessons.js';

const EXPERIMENT = `# For week 3.
worker: { fixture: { work: 300ms, shutdown: graceful } }
supervisor:
  stop: { grace: 50ms }   # try others
load: { burst: 6 }
faults: [{ do: stop, when: { inFlight: 6 }, after: 100ms }]
expect:
  dropped: 6   # every request
  answered: { min: 0, max: 2 }
  findings:
    present:
      - grace-too-short # the point
`;
const CLAIM = '<!-- exitdrill-assert own.dropped > 0 -->';
const LESSON = `First. It loses ${marker('own dropped')} of ${marker('own sent')}.${CLAIM}\n`;

function course(t, lesson = LESSON, experiment = EXPERIMENT) {
  const dir = t.testdir({ '.git': {}, 'a.md': lesson, experiments: { 'own.yaml': experiment } });
  const read = (file) => readFileSync(join(dir, file), 'utf8');
  const edit = (file, from, to) => writeFileSync(join(dir, file), read(file).replace(from, to));
  return { dir, read, edit, run: (command) => exitdrill(dir, command.split(' ')) };
}

t.test('a changed setting is told once, with its false claims and the command that takes the figures', async (t) => {
  const { read, edit, run } = course(t);
  await run('lessons a.md');
  await run('accept own --sim');
  edit('experiments/own.yaml', '50ms', '250ms');
  const [lesson, experiment] = [read('a.md'), read('experiments/own.yaml')];
  for (const command of ['lessons a.md', 'lessons --check a.md']) {
    const { exitCode, stderr } = await run(command);
    t.same([exitCode, read('a.md'), read('experiments/own.yaml')], [1, lesson, experiment]);
    t.equal(stderr.match(/misses its "expect"/g).length, 1);
    t.match(stderr, /a\.md:1: the claim "own.dropped > 0" is false: .* The text says: "It loses 6 of 6\."/);
    t.match(stderr, /1 claim is no longer true.*\n.*run: exitdrill lessons --accept a\.md$/);
  }
  t.match(await run('lessons --check --accept a.md'), { exitCode: 2 });

  t.match(await run('lessons --accept a.md'), { exitCode: 1, stderr: /is false/ });
  t.match(read('a.md'), marker('own dropped', '0'));
  t.equal(
    read('experiments/own.yaml'),
    experiment
      .replace('dropped: 6', 'dropped: 0')
      .replace('max: 2', 'max: 6')
      .replace('- grace-too-short ', '')
      .replace('present:', 'present: []'),
  );
  t.match(await run('run own --sim'), { exitCode: 0 });
  t.match(await run('lessons --check a.md'), { exitCode: 1, stderr: /is false/ });
  edit('a.md', CLAIM, '');
  t.match(await run('lessons --check a.md'), { exitCode: 0 });

  edit('experiments/own.yaml', 'work: 300ms', 'work: 320ms');
  await run('lessons --accept a.md');
  t.match(await run('run own --sim'), { exitCode: 0 }, 'a baseline is renewed even where expect still holds');
});

t.test('--accept measures a real figure again, and a stale baseline is told once', async (t) => {
  const experiment = 'worker: { fixture: {} }\nload: { burst: 3 }\nexpect: { sent: 2 }\n';
  const { read, run } = course(t, `A ${marker('own sent real')} ${marker('own answered real')}`, experiment);
  const { exitCode, stderr } = await run('lessons a.md');
  t.same([exitCode, stderr.match(/no real baseline/g).length], [2, 1]);
  t.match(await run('lessons --accept a.md'), { exitCode: 0 });
  t.match(read('a.md'), marker('own sent real', '3'));
  t.match(read('experiments/own.yaml'), 'sent: 3');
});

t.test('an expectation that a setting shares through an anchor is left alone', async (t) => {
  const experiment = 'expect: { dropped: &n 3 }\nworker: { fixture: {} }\nload: { burst: *n }\n';
  const { read, run } = course(t, `A ${marker('own sent')}`, experiment);
  t.match(await run('lessons --accept a.md'), { exitCode: 2, stderr: /through an anchor/ });
  t.equal(read('experiments/own.yaml'), experiment);
});

t.test('a playground that was copied beside a lesson is checked, and written again with its options', async (t) => {
  const { dir, read, edit, run } = course(t);
  const write = 'playground own --vary load.burst=6..9 --set sim.startup=10ms --locale tr --predict --out out/a.html';
  await run(write);
  cpSync(join(dir, 'out/a.html'), join(dir, 'a.html'));
  await run('lessons a.md');
  t.match(await run('lessons --check a.md'), { exitCode: 0, stdout: /and 1 playground\./ });
  edit('experiments/own.yaml', '50ms', '60ms');
  t.match(await run('lessons --check a.md'), { exitCode: 1, stdout: /a\.html is out of date.*bring it up/s });
  await run('lessons a.md');
  await run(write);
  t.ok(read('a.html') === read('out/a.html'));

  await run('playground own --set load.headers.Authorization=hunter2 --out a.html');
  t.notOk(read('a.html').includes('hunter2'));
  t.match(await run('lessons --check a.md'), { exitCode: 0, stderr: /a\.html does not say how it was made/ });
});

for (const [before, key, value, after] of [
  ['\uFEFFa: 1 # c\r\nb: 2\r\n', 'b', 30, '\uFEFFa: 1 # c\r\nb: 30\r\n'],
  ['a:\r\n  b: 1\r\n', 'a.c.d', 2, 'a:\r\n  c: { d: 2 }\r\n  b: 1\r\n'],
  ['a: { b: 1 }', 'a.c', true, 'a: { c: true, b: 1 }'],
  ['a:\nb: 1', 'a.c', 2, 'a: { c: 2 }\nb: 1'],
  ['a: { b: 1, c: 2 }', 'a.c', null, 'a: { b: 1 }'],
  ['a: # c\n  b:\n    max: 1\nd: 2', 'a.b', null, 'a: {} # c\nd: 2'],
  ['a: [x, y, z] # c', 'a', ['y'], 'a: [y] # c'],
  ['a:\n- x\n- y\nb: 1', 'a', ['y'], 'a:\n- y\nb: 1'],
])
  t.test(`edits ${JSON.stringify(before)}`, async (t) =>
    t.equal(withYamlValue(before, 'x', key.split('.'), value), after),
  );
