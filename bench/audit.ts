import type { Benchmark } from './benchmark.js';
import { usageOf } from './benchmark.js';
import { canPin, nginxExperiment, ON_CLIENT_CORE } from './nginx.js';

const TARGET = { seconds: 10, megabytes: 400 } as const;
const [WRITES, PER_SECOND] = [1_000_000, 10_000];

/** A million writes, which nginx stores in its access log. A harmless fault makes the audit read that twice. */
export const audit: Benchmark = async (scratch) => {
  if (!canPin()) return true;
  const settings = {
    load: {
      rate: `${PER_SECOND}/s`,
      duration: `${WRITES / PER_SECOND}s`,
      connections: 'keep-alive',
      path: '/?id={id}',
    },
    faults: [{ do: 'signal', signal: 'SIGCONT', when: { at: '1s' } }],
    audit: { command: ['cat', 'ids.log'] },
  };
  const file = await nginxExperiment(scratch, settings, { accessLog: 'ids.log id buffer=1m flush=500ms' });
  const { stdout, tookMs, megabytes } = await usageOf(scratch, ['run', file, '--json'], ON_CLIENT_CORE);
  const [{ metrics, durationMs }] = JSON.parse(stdout).runs;
  const seconds = (tookMs - durationMs) / 1000;
  console.log(
    `  ${metrics.writesKept} kept; ${seconds.toFixed(1)} s beyond the load (target ${TARGET.seconds}); ${megabytes.toFixed(0)} MB (target ${TARGET.megabytes})`,
  );
  return metrics.writesKept === WRITES && seconds < TARGET.seconds && megabytes < TARGET.megabytes;
};
