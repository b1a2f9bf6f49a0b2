import { range } from 'd3-array';
import { execute } from '../harness/commands/run/worlds.js';
import type { History } from '../harness/core/history/history.js';
import { withoutDefaults } from '../harness/judge/without-defaults.js';
import { judge } from '../harness/kinds/experiment/evaluate.js';
import type { Experiment } from '../harness/kinds/experiment/experiment.js';
import { table } from '../harness/output/terminal/table.js';
import { readExperimentObject } from '../harness/storage/files/read-experiment.js';
import { type Benchmark, elapsedMs, inRounds, median } from './benchmark.js';
import { outages } from './outages.js';

const TARGET_FOR_TENFOLD = 11;
const ROUNDS = 7;

interface Case {
  /** The smaller of the two sizes: a number of faults, or of seconds. */
  readonly size: number;
  settings(size: number): object;
  /** By default, a simulated run and its judging. */
  work?(experiment: Experiment, size: number): Promise<unknown>;
}

/** One fault a second, under load for as long. */
const repeating = (fault: object, fixture: object, supervisor: object = {}, load: object = {}): Case => ({
  size: 500,
  settings: (faults) => ({
    worker: { fixture },
    supervisor,
    load: { rate: '20/s', duration: `${faults}s`, ...load },
    faults: [{ ...fault, when: { at: '1s' }, every: '1s' }],
  }),
});

const FLOW = [{ path: '/cart' }, { path: '/item', pause: '100ms' }, { path: '/checkout' }];

const CASES: Readonly<Record<string, Case>> = {
  freezes: repeating({ do: 'freeze', for: '500ms' }, { work: '20ms' }, {}, { timeout: '100ms' }),
  'stops that run out of grace': repeating({ do: 'replace' }, { work: '200ms' }, { stop: { grace: '100ms' } }),
  kills: repeating({ do: 'kill' }, { work: '200ms' }),
  'signals, with every request lost': repeating(
    { do: 'signal', signal: 'SIGWINCH' },
    { work: '1s' },
    {},
    { timeout: '100ms' },
  ),
  'liveness stops': repeating(
    { do: 'signal', signal: 'SIGWINCH' },
    { hangAfter: 5 },
    { stop: { grace: '100ms' }, liveness: { interval: '200ms', timeout: '100ms', failures: 2 } },
  ),
  'kills among flows': repeating({ do: 'kill' }, { work: '50ms' }, {}, { rate: '7/s', flow: FLOW }),
  'memory that grows': {
    size: 500,
    settings: (seconds) => ({
      worker: { fixture: { work: '20ms', memoryPerRequest: '128KiB' } },
      supervisor: { memory: { limit: '16GiB', source: 'rss' } },
      load: { rate: '20/s', duration: `${seconds}s` },
    }),
  },
  'outages of a service': {
    size: 1000,
    work: async (experiment, seconds) => judgeToPass(experiment, outages(seconds)),
    settings: (seconds) => ({
      services: { db: { command: ['db'] } },
      worker: { fixture: {} },
      load: { rate: '3/s', duration: `${seconds}s` },
      faults: [{ do: 'kill', service: 'db', when: { at: '1s' }, every: '1s' }],
    }),
  },
  'listed faults, without defaults': {
    size: 20,
    work: async (experiment) => withoutDefaults(experiment),
    settings: (faults) => ({
      worker: { fixture: {} },
      load: { burst: 1 },
      faults: range(faults).map((index) => ({ do: 'freeze', for: '1s', when: { at: `${index + 1}s` } })),
    }),
  },
};

/** In one process, so that the start of a command cannot flatter the ratio. */
export const growth: Benchmark = async (scratch) => {
  const timesMs = ({ settings, work = runAndJudge }: Case, size: number, times: number): Promise<number> => {
    // One for each run, since some results are cached by experiment.
    const experiments = range(times).map(() => readExperimentObject(settings(size), 'growth', scratch));
    return elapsedMs(async () => {
      for (const experiment of experiments) await work(experiment, size);
    });
  };

  const rows: { label: string; size: number; tookMs: number; ratio: number }[] = [];
  for (const [label, each] of Object.entries(CASES)) {
    const size = 10 * each.size;
    // Ten small runs are timed together. Most single ones end before their garbage is collected, and a large one never does.
    const rounds = await inRounds(ROUNDS, async () => ({
      largeMs: await timesMs(each, size, 1),
      smallMs: (await timesMs(each, each.size, 10)) / 10,
    }));
    const tookMs = median(rounds.map(({ largeMs }) => largeMs));
    rows.push({ label, size, tookMs, ratio: median(rounds.map(({ largeMs, smallMs }) => largeMs / smallMs)) });
  }
  console.log(
    table(
      ['', 'size', 'median ms', '× a tenth', 'target'],
      rows.map(({ label, size, tookMs, ratio }) => [
        label,
        `${size}`,
        tookMs.toFixed(0),
        ratio.toFixed(1),
        `${TARGET_FOR_TENFOLD}`,
      ]),
    ),
  );
  return rows.every(({ ratio }) => ratio <= TARGET_FOR_TENFOLD);
};

async function runAndJudge(experiment: Experiment): Promise<void> {
  judgeToPass(experiment, await execute(experiment, { world: 'simulated' }));
}

function judgeToPass(experiment: Experiment, history: History): void {
  const { verdict, reason } = judge(experiment, history, { expectations: true });
  if (verdict !== 'pass') throw new Error(reason);
}
