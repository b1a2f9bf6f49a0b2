import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { table } from '../harness/output/terminal/table.js';
import { type Benchmark, sets, usageOf } from './benchmark.js';
import { canPin, nginxExperiment, ON_CLIENT_CORE } from './nginx.js';

const TARGET = { megabytes: 250, timesForTenfold: 11 } as const;
const PER_SECOND = 10_000;

type Case = (scratch: string, load: object) => Promise<string[]>;

const simulated =
  (fixture: string): Case =>
  async (_, load) => [
    'crash-backoff',
    '--sim',
    ...sets(`load=${JSON.stringify({ ...load, start: 0 })}`, `worker.fixture=${fixture}`, 'expect=', 'sim.expect='),
  ];

/** A real run's time is its schedule's. Only the simulated ones show what the harness's own work grows by. */
const CASES: Readonly<Record<string, Case>> = {
  'real, against nginx': async (scratch, load) => [await nginxExperiment(scratch, { load })],
  'simulated, all answered': simulated('{work: 40ms}'),
  'simulated, all dropped': simulated('{neverStarts: true}'),
};

/** `run` and then `report`, on a tenth of a million requests and on a million. */
export const million: Benchmark = async (scratch) => {
  if (!canPin()) return true;
  const measure = async (argsFor: Case, requests: number): Promise<{ tookMs: number; megabytes: number }> => {
    const load = { rate: `${PER_SECOND}/s`, duration: `${requests / PER_SECOND}s`, connections: 'keep-alive' };
    const run = await usageOf(scratch, ['run', ...(await argsFor(scratch, load))], ON_CLIENT_CORE);
    if (!run.stdout.includes(`${requests.toLocaleString('en')} sent:`)) throw new Error(run.stdout);
    const report = await usageOf(scratch, ['report'], ON_CLIENT_CORE);
    rmSync(join(scratch, 'results'), { recursive: true });
    return { tookMs: run.tookMs + report.tookMs, megabytes: Math.max(run.megabytes, report.megabytes) };
  };

  let held = true;
  const rows: string[][] = [];
  for (const [label, argsFor] of Object.entries(CASES)) {
    const tenth = await measure(argsFor, 100_000);
    const { tookMs, megabytes } = await measure(argsFor, 1_000_000);
    rows.push([label, megabytes.toFixed(0), (tookMs / 1000).toFixed(1), (tookMs / tenth.tookMs).toFixed(1)]);
    held &&= megabytes < TARGET.megabytes && tookMs <= TARGET.timesForTenfold * tenth.tookMs;
  }
  console.log(
    table(
      ['', 'peak MB', 'seconds', '× a tenth'],
      [...rows, ['target', `${TARGET.megabytes}`, '-', `${TARGET.timesForTenfold}`]],
    ),
  );
  return held;
};
