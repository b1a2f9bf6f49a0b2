import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exitdrill, exitdrillJson, project, runDirs, server, skippedAsDisturbed, unwrapped } from '../support/cli.js';

const PASSING = 'worker: { fixture: { work: 50ms } }\nload: { burst: 2 }\n';

t.test('a real run that has slowed down fails once a second run confirms it', async (t) => {
  const dir = project(t, PASSING);
  const accepted = await exitdrill(dir, ['accept', '--repeat', '2']);
  if (skippedAsDisturbed(t, accepted.stdout)) return;
  t.equal(accepted.exitCode, 0);
  const slower = await exitdrillJson(dir, ['run', '--set', 'worker.fixture.work=300ms']);
  if (skippedAsDisturbed(t, slower.run.reason)) return;
  t.match(slower, { exitCode: 1, run: { retried: true, reason: /latencyP50Ms .* confirmed by a second run/ } });
  t.ok(existsSync(join(dir, slower.run.earlierAttempts[0], 'history.ndjson')));
});

t.test('a miss while the harness is held up is tried again, and ends inconclusive', async (t) => {
  // The worker stops its grandparent, the harness, for a moment: a stall that is none of the worker's own timing.
  const stall = 'harness=$(ps -o ppid= -p $PPID); kill -STOP $harness; sleep 0.15; kill -CONT $harness';
  const dir = project(t, {
    worker: { command: `${stall}; exec "${process.execPath}" "${server('echo.mjs')}"` },
    load: { burst: 1 },
    expect: { dropped: 1 },
  });
  const { exitCode, run } = await exitdrillJson(dir, ['run']);
  t.match(
    { exitCode, run },
    {
      exitCode: 3,
      run: { verdict: 'inconclusive', reason: /dropped was 0, expected 1, but the machine was busy/ },
    },
  );
  t.ok(run.disturbance.lagMs >= 50, 'the stall is in the JSON');
  t.equal(runDirs(dir).length, 3, 'every attempt is stored');
});

t.test('--parallel runs real experiments side by side, and keeps their order', async (t) => {
  const dir = t.testdir({ experiments: { 'a.yaml': PASSING.replace('50ms', '1s'), 'b.yaml': PASSING } });
  const { stdout } = await exitdrill(dir, ['run', '--parallel', '2']);
  t.match(unwrapped(stdout), /^ b \(real\).* a \(real\).* a PASS .* b PASS .* 2 real runs: 2 pass/);
});
