import { join } from 'node:path';
import { exitdrillJson, ROOT, skippedAsDisturbed } from './cli.js';

/** Runs the experiments of these folders for real, against their baselines. */
export async function passShipped(t, folders, count) {
  const paths = folders.map((name) => join(ROOT, 'experiments', name));
  const { document } = await exitdrillJson(t.testdir(), ['run', '--require-baseline', ...paths]);
  t.equal(document.runs.length, count);
  for (const { name, world, verdict, reason } of document.runs) {
    if (verdict === 'skipped') t.pass(name, { skip: reason });
    else if (!skippedAsDisturbed(t, reason)) t.same([world, verdict, reason], ['real', 'pass', undefined], name);
  }
}
