import t from 'tap';
import { check, fixture } from '../support/check.js';
import { exitdrillJson, project, skippedAsDisturbed } from '../support/cli.js';
import { traced } from '../support/leftovers.js';
import { needsPidNamespace } from '../support/programs.js';

const DRAINS = [...fixture('in-flight-lost.mjs'), 'mended'];

t.test('as PID 1', needsPidNamespace(), async (t) => {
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
