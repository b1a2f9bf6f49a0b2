import t from 'tap';
import { check, fixture } from '../support/check.js';
import { exitdrillJson, project, skippedAsDisturbed } from '../support/cli.js';
import { traced } from '../support/leftovers.js';
import { needs, needsPidNamespace } from '../support/programs.js';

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

  t.test('a server that goes into the background is told to stay in the foreground', async (t) => {
    const { document } = await exitdrillJson(t.testdir(), [
      'check',
      '--pid1',
      '--',
      'sh',
      '-c',
      `${DRAINS.join(' ')} &`,
    ]);
    t.match(document.findings, [{ code: 'crash-loop', fix: /foreground/ }]);
  });

  t.test('a correct server passes every drill', async (t) => {
    const summary = await check(t.testdir(), ['--pid1'], DRAINS);
    if (!skippedAsDisturbed(t, summary.reasons)) t.same([summary.verdict, summary.reason], ['pass', undefined]);
  });

  t.test('the fixture crashes, restarts and is killed as it does outside, and nothing is left', async (t) => {
    const dir = t.testdir();
    const { env, leftovers } = traced(dir);
    for (const name of ['crash-immediate', 'graceful-50ms']) {
      const { run } = await exitdrillJson(dir, ['run', name, '--set', 'worker.pid1=true'], { env });
      if (!skippedAsDisturbed(t, run.reason)) t.same([run.verdict, run.reason], ['pass', undefined], name);
    }
    t.same(await leftovers(), []);
  });

  t.test('a profile adds the drill, unless the platform has an init', async (t) => {
    const dir = project(t, '', { 'compose.yaml': 'services: { web: { image: web, init: true } }' });
    const drills = async (...options) => await check(dir, ['--only', 'pid-1', ...options], DRAINS);
    t.equal((await drills('--profile', 'kubernetes')).drill('pid-1').verdict, 'pass');
    t.equal((await drills('--from', 'compose.yaml')).exitCode, 2);
  });
});
