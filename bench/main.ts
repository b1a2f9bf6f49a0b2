/** `make bench`. Each benchmark prints its figures, and says whether its targets held. docs/speed.md has the current ones. */

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runnerFor } from '../harness/storage/store/baselines.js';
import { audit } from './audit.js';
import type { Benchmark } from './benchmark.js';
import { busyCheck, check } from './check.js';
import { field } from './field/field.js';
import { flowMemory } from './flow-memory.js';
import { growth } from './growth.js';
import { growthOfInputs } from './growth-of-inputs.js';
import { hunt } from './hunt.js';
import { lateness } from './lateness.js';
import { million } from './million.js';
import { noise } from './noise.js';
import { overhead } from './overhead.js';
import { playground } from './playground.js';
import { queue } from './queue.js';
import { flowRate, http2Rate, rate } from './rate.js';
import { readBack } from './read-back.js';
import { report } from './report.js';
import { simulation } from './simulation.js';
import { startUp } from './start-up.js';
import { steps } from './steps.js';
import { trigger } from './trigger.js';

const BENCHMARKS: Readonly<Record<string, Benchmark>> = {
  rate,
  'http2-rate': http2Rate,
  'flow-rate': flowRate,
  'flow-memory': flowMemory,
  lateness,
  trigger,
  million,
  audit,
  'read-back': readBack,
  growth,
  'growth-of-inputs': growthOfInputs,
  overhead,
  check,
  'busy-check': busyCheck,
  field,
  'start-up': startUp,
  simulation,
  report,
  playground,
  queue,
  hunt,
  steps,
  noise,
};

const [only] = process.argv.slice(2);
if (only !== undefined && !BENCHMARKS[only]) {
  console.error(`There is no benchmark "${only}". Use one of: ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'exitdrill-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));

// It makes every Node read its certificates as it starts, which would flatter the ratios to a bare one.
delete process.env.NODE_EXTRA_CA_CERTS;

console.log(runnerFor(undefined).label);
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (only !== undefined && name !== only) continue;
  console.log(`\n${name}`);
  const held = await benchmark(mkdtempSync(join(scratch, `${name}-`)));
  console.log(held ? '  No target was missed.' : '  A TARGET WAS MISSED.');
  if (!held) process.exitCode = 1;
}
