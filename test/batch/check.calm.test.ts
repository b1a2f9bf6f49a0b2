/** A signal or a second copy must meet the command while it really runs. */
import { join } from 'node:path';
import t from 'tap';
import { codes, exitdrillJson, ROOT, skippedAsDisturbed } from '../support/cli.js';

const command = [join(ROOT, 'fixtures/batch/invoices.sh'), '{dir}'];

async function run(t, interrupt, worker, keys = {}) {
  const experiment = {
    kind: 'batch',
    worker,
    supervisor: { stop: { target: 'tree' } },
    interrupt,
    moments: 1,
    ...keys,
  };
  const { document } = await exitdrillJson(t.testdir({ 'job.yaml': JSON.stringify(experiment) }), ['run', 'job.yaml']);
  return document.runs[0];
}

for (const [interrupt, FAULT, found] of [
  ['stop', 'appends', ['rerun-differs']],
  ['stop', '', []],
  ['overlap', 'no-lock', ['overlap-differs']],
  ['overlap', 'two-locks', ['overlap-fails']],
  ['overlap', '', []],
])
  t.test(`${interrupt}: ${FAULT || 'the correct twin'}`, async (t) => {
    const result = await run(t, interrupt, { command, env: { FAULT, PAUSE: '0.08' } });
    if (skippedAsDisturbed(t, result.reason)) return;
    t.same([result.verdict, codes(result), result.metrics.rounds], [FAULT ? 'fail' : 'pass', found, 1]);
  });

t.test('a second copy may wait', async (t) => {
  const result = await run(t, 'overlap', { command: 'flock {dir}/a.lock sh -c "sleep 0.1; echo a" >>{dir}/out' });
  t.match(result, { verdict: 'pass', metrics: { held: 1 } });
});

t.test('a rerun that waits for a stale lock fails', async (t) => {
  const waits = 'cd {dir}; until mkdir lock; do sleep 0.1; done; echo a >out; sleep 0.1; rmdir lock';
  const result = await run(t, 'kill', { command: waits }, { timeout: '1s' });
  if (skippedAsDisturbed(t, result.reason)) return;
  t.match(result.findings, [{ code: 'rerun-fails', message: /The rerun had not ended after 1 s/ }]);
});

t.test('a stop that never meets the command is no pass', async (t) => {
  const result = await run(t, 'stop', { command: 'echo a >{dir}/out' }, { supervisor: { stop: { preStop: '1s' } } });
  t.match(result, { verdict: 'inconclusive', reason: /never met the command at work/ });
});
