import { execa } from 'execa';
import { type Benchmark, CLI } from './benchmark.js';

const TARGET = { ms: 10_000, megabytes: 500 } as const;

/** Loaded into the command, so that it gives its own peak RSS as it exits. */
const TELL_PEAK = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';

const MILLION = ['sites.west.messages=998210', 'messages.keys=100000', 'messages.failureRate=0.28', 'expect='];

/** A million messages in one night, shuffled and failing, run, judged, stored and drawn. */
export const queue: Benchmark = async (scratch) => {
  const settings = MILLION.flatMap((setting) => ['--set', setting]);
  const { stdout, stderr, durationMs } = await execa(
    process.execPath,
    ['--import', TELL_PEAK, CLI, 'run', 'queue-edge-order', ...settings],
    { cwd: scratch, reject: false },
  );
  const megabytes = (Number(stderr) * 1024) / 1e6;
  console.log(
    `  ${/[\d,]+ messages: .*/.exec(stdout)?.[0]}\n  in ${Math.round(durationMs)} ms and ${Math.round(megabytes)} MB`,
  );
  return stdout.includes('1,000,000 messages') && durationMs < TARGET.ms && megabytes < TARGET.megabytes;
};
