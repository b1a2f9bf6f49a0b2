/** `make bench`. Each benchmark prints its figures, and says whether its targets held. docs/ has the current ones. */

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runnerFor } from '../harness/run/baselines.js';
import type { Benchmark } from './benchmark.js';
import { noise } from './noise.js';
import { queue } from './queue.js';
import { report } from './report.js';
import { simulation } from './simulation.js';

const BENCHMARKS: Readonly<Record<string, Benchmark>> = { simulation, report, queue, noise };

const [only] = process.argv.slice(2);
if (only !== undefined && !BENCHMARKS[only]) {
  console.error(`There is no benchmark "${only}". Use one of: ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'exitdrill-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));

console.log(runnerFor(undefined).label);
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (only !== undefined && name !== only) continue;
  console.log(`\n${name}`);
  const held = await benchmark(scratch);
  console.log(held ? '  Every target held.' : '  A TARGET WAS MISSED.');
  if (!held) process.exitCode = 1;
}
