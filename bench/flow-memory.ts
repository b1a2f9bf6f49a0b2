import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { table } from '../harness/output/terminal/table.js';
import { type Benchmark, usageOf } from './benchmark.js';
import { canPin, nginxExperiment, ON_CLIENT_CORE } from './nginx.js';
import { FLOW } from './rate.js';

const FLOWS_PER_SECOND = 2000;
const SECONDS = [10, 60] as const;
/** A flow that is over may hold this many bytes more than its requests would alone. */
const MOST_EXTRA_BYTES = 200;

/** What a longer run adds to the peak: for flows, and for as many plain requests. */
export const flowMemory: Benchmark = async (scratch) => {
  if (!canPin()) return true;
  const peaksMB = async (load: object): Promise<number[]> => {
    const peaks: number[] = [];
    for (const seconds of SECONDS) {
      const file = await nginxExperiment(scratch, {
        load: { ...load, duration: `${seconds}s`, connections: 'keep-alive' },
      });
      const { stdout, megabytes } = await usageOf(scratch, ['run', file], ON_CLIENT_CORE);
      if (!stdout.includes(' 0 rejected, 0 dropped')) throw new Error(stdout);
      rmSync(join(scratch, 'results'), { recursive: true });
      peaks.push(megabytes);
    }
    return peaks;
  };
  const plain = await peaksMB({ rate: `${FLOWS_PER_SECOND * FLOW.length}/s` });
  const inFlows = await peaksMB({ rate: `${FLOWS_PER_SECOND}/s`, flow: FLOW });
  const bytesEach = ([short = 0, long = 0]: number[]): number =>
    Math.round(((long - short) * 1e6) / (FLOWS_PER_SECOND * (SECONDS[1] - SECONDS[0])));
  const row = (label: string, peaks: number[]): string[] => [
    label,
    ...peaks.map((mb) => mb.toFixed(0)),
    `${bytesEach(peaks)}`,
  ];
  console.log(
    table(
      ['', ...SECONDS.map((seconds) => `MB after ${seconds} s`), 'bytes for 3 requests'],
      [row('plain', plain), row('in flows', inFlows)],
    ),
  );
  return bytesEach(inFlows) - bytesEach(plain) <= MOST_EXTRA_BYTES;
};
