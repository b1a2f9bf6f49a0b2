import t from 'tap';
import { exitdrill, project, unwrapped } from '../support/cli.js';

const BASE = 'worker: { fixture: {} }\nload: { burst: 1 }\n';
const elevenOf = (unit) => Array.from({ length: 11 }, (_, index) => `${index + 1}${unit}`).join();
const laughs = [...'bcdefghij']
  .map((name, index) => `${name}: &${name} [${`*${'abcdefghi'[index]},`.repeat(9)}]\n`)
  .join('');

const CASES = {
  'file size': [`${BASE}#${'x'.repeat(2 ** 20)}`, 'over the limit of 1 MiB'],
  aliases: [`${BASE}a: &a [x]\n${laughs}`, 'aliases cannot be expanded'],
  'an alias in its own anchor': [`${BASE}supervisor: &a { profile: docker, stop: *a }`, 'inside its own anchor'],
  nesting: [`${BASE}x: ${'['.repeat(400_000)}`, 'x.yaml:3: is nested deeper than the limit of 64'],
  keys: [
    BASE + Array.from({ length: 90_000 }, (_, index) => `k${index}: 1\n`).join(''),
    'over the limit of 2000 items',
  ],
  faults: [`${BASE}faults:\n${'- { do: kill, when: { at: 1s } }\n'.repeat(201)}`, 'over the limit of 200 faults'],
  rate: [BASE.replace('burst: 1', 'rate: 100001/s, duration: 1s'), '100000/s'],
  requests: [BASE.replace('burst: 1', 'rate: 100000/s, duration: 101s'), 'over the limit of 10000000'],
  replicas: [BASE.replace('{} }', '{}, replicas: 65 }'), 'from 1 to 64'],
  'sweep size': [
    BASE,
    '1331 points, over the limit of 1000',
    [
      'sweep',
      'x',
      ...[`load.burst=${elevenOf('')}`, `sim.startup=${elevenOf('s')}`, `sim.rss=${elevenOf('MB')}`].flatMap(
        (values) => ['--vary', values],
      ),
    ],
  ],
};

for (const [name, [text, message, args = ['run']]] of Object.entries(CASES)) {
  t.test(`past the limit on ${name}`, async (t) => {
    const { exitCode, stderr } = await exitdrill(project(t, text), args);
    t.match([exitCode, unwrapped(stderr)], [2, message]);
  });
}
