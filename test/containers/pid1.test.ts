import t from 'tap';
import { fixture } from '../support/check.js';
import { needs, needsPidNamespace } from '../support/programs.js';
import { check, skippedAsDisturbed } from '../support/recorded.js';

const NO_HANDLER = fixture('in-flight-lost.mjs');
const DRAINS = [...NO_HANDLER, 'mended'];
const startScript = (start) => ({ 'package.json': JSON.stringify({ scripts: { start } }) });

const CASES = [
  ['Node with no handler', NO_HANDLER, ['pid-1-ignores-signal']],
  ['Node that drains', DRAINS, []],
  ['a shell wrapper', fixture('signal-not-forwarded.sh'), ['signal-not-forwarded']],
  ['a shell wrapper with exec', [...fixture('signal-not-forwarded.sh'), 'mended'], []],
  ['npm start', ['npm', 'start'], ['signal-not-forwarded'], startScript(`${DRAINS.join(' ')} && echo stopped`)],
  ['npm start with exec', ['npm', 'start'], [], startScript(`exec ${DRAINS.join(' ')}`)],
  ['tini, and no handler', ['tini', '--', ...NO_HANDLER], ['in-flight-lost']],
  ['tini, and a drain', ['tini', '--', ...DRAINS], []],
  ['tini, and a shell wrapper', ['tini', '--', ...fixture('signal-not-forwarded.sh')], ['signal-not-forwarded']],
  ['dumb-init, and no handler', ['dumb-init', ...NO_HANDLER], ['in-flight-lost']],
  ['dumb-init, and a drain', ['dumb-init', ...DRAINS], []],
];

t.test('as PID 1', needsPidNamespace(), async (t) => {
  for (const [what, command, found, files] of CASES)
    t.test(`${what}: ${found[0] ?? 'no finding'}`, needs(command[0]), async (t) => {
      const summary = await check(t.testdir(files), ['--pid1', '--only', 'plain', '--grace', '1500ms'], command);
      if (!skippedAsDisturbed(t, summary.reasons)) t.same([summary.found, summary.exitCode], [found, found.length]);
    });

  t.test('a correct server passes every drill', async (t) => {
    const summary = await check(t.testdir(), ['--pid1'], DRAINS);
    if (!skippedAsDisturbed(t, summary.reasons)) t.same([summary.verdict, summary.reason], ['pass', undefined]);
  });
});
