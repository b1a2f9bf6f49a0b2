import { execa } from 'execa';
import { percentile } from '../harness/core/primitives/statistics.js';
import { table } from '../harness/output/terminal/table.js';
import { type Benchmark, inRounds, median, usageOf } from './benchmark.js';
import { canPin, nginxExperiment, ON_CLIENT_CORE } from './nginx.js';

const ROUNDS = 5;
const TIMES_BARE = 2;
const TICKS = 5000;

/** The same schedule with nothing to send. It prints how late each tick was. */
const BARE_LOOP = `
const [startMs, lateMs] = [performance.now() + 100, []];
const untilNextMs = () => startMs + lateMs.length - performance.now();
(function tick() {
  while (lateMs.length < ${TICKS} && untilNextMs() <= 0) lateMs.push(-untilNextMs());
  if (lateMs.length < ${TICKS}) setTimeout(tick, Math.ceil(untilNextMs()));
  else console.log(JSON.stringify(lateMs));
})();`;

/** How late requests go out at 1,000 a second. A pacer that busy-waited would use the whole core. */
export const lateness: Benchmark = async (scratch) => {
  if (!canPin()) return true;
  const file = await nginxExperiment(scratch, {
    load: { requests: TICKS, interval: '1ms', connections: 'keep-alive' },
  });
  const rounds = await inRounds(ROUNDS, async () => {
    const bare = await execa`${ON_CLIENT_CORE} ${process.execPath} -e ${BARE_LOOP}`;
    const { stdout, cpuMs, tookMs } = await usageOf(scratch, ['run', file, '--json'], ON_CLIENT_CORE);
    return {
      bareMs: percentile(JSON.parse(bare.stdout), 0.99) ?? 0,
      ownMs: Number(JSON.parse(stdout).runs[0].metrics.sendLagP99Ms),
      coreShare: cpuMs / tookMs,
    };
  });
  const [ownMs, bareMs] = [median(rounds.map(({ ownMs }) => ownMs)), median(rounds.map(({ bareMs }) => bareMs))];
  const share = `${Math.round(100 * median(rounds.map(({ coreShare }) => coreShare)))}%`;
  console.log(
    table(
      ['p99 ms', 'bare loop', 'ratio', 'target', 'of the core'],
      [[ownMs.toFixed(1), bareMs.toFixed(1), (ownMs / bareMs).toFixed(2), `${TIMES_BARE}`, share]],
    ),
  );
  return ownMs <= TIMES_BARE * bareMs;
};
