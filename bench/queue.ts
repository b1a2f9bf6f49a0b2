import { type Benchmark, sets, usageOf } from './benchmark.js';

const TARGET = { ms: 10_000, megabytes: 500 } as const;

const MILLION = sets('sites.west.messages=998210', 'messages.keys=100000', 'messages.failureRate=0.28', 'expect=');

/** A million messages in one night, shuffled and failing, run, judged, stored and drawn. */
export const queue: Benchmark = async (scratch) => {
  const { stdout, tookMs, megabytes } = await usageOf(scratch, ['run', 'queue-edge-order', ...MILLION]);
  console.log(
    `  ${/[\d,]+ messages: .*/.exec(stdout)?.[0]}\n  in ${Math.round(tookMs)} ms and ${Math.round(megabytes)} MB`,
  );
  return stdout.includes('1,000,000 messages') && tookMs < TARGET.ms && megabytes < TARGET.megabytes;
};
