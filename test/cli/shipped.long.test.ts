import { join } from 'node:path';
import t from 'tap';
import { exitdrillJson, ROOT, skippedAsDisturbed } from '../support/cli.js';

/** Runs the experiments of these folders and files for real, against their baselines. */
async function passShipped(t, places, count) {
  const paths = places.map((name) => join(ROOT, 'experiments', name));
  const { document } = await exitdrillJson(t.testdir(), ['run', '--require-baseline', ...paths]);
  t.equal(document.runs.length, count);
  for (const { name, world, verdict, reason } of document.runs) {
    if (verdict === 'skipped') t.pass(name, { skip: reason });
    else if (!skippedAsDisturbed(t, reason)) t.same([world, verdict, reason], ['real', 'pass', undefined], name);
  }
}

t.test('the restart, memory and shutdown experiments pass for real', (t) =>
  passShipped(t, ['restarts', 'memory', 'shutdown'], 13),
);
t.test('the liveness, deploy and manager experiments pass for real', (t) =>
  passShipped(t, ['liveness', 'deploys', 'managers'], 8),
);
t.test('the job experiments pass for real', (t) =>
  process.env.SOAK
    ? passShipped(t, ['jobs'], 17)
    : passShipped(t, ['jobs/jobs-worker-killed.yaml', 'jobs/bullmq-graceful.yaml'], 2),
);
