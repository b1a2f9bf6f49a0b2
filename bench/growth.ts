import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { execute } from '../harness/commands/run/worlds.js';
import { withoutDefaults } from '../harness/judge/without-defaults.js';
import { judge } from '../harness/kinds/experiment/evaluate.js';
import { table } from '../harness/output/terminal/table.js';
import { readExperimentFile } from '../harness/storage/files/read-experiment.js';
import { type Benchmark, medianMs } from './benchmark.js';

const TARGET_FOR_TENFOLD = 12;
const ROUNDS = 7;

interface Case {
  /** The smaller of the two sizes. */
  readonly faults: number;
  settings(faults: number): object;
  /** Times `withoutDefaults` on the settings, with no run. */
  readonly withoutRun?: true;
}

/** One fault a second, under load for as long. */
const repeating = (fault: object, fixture: object, supervisor: object = {}, timeout = '10s'): Case => ({
  faults: 500,
  settings: (faults) => ({
    worker: { fixture },
    supervisor,
    load: { rate: '20/s', duration: `${faults}s`, timeout },
    faults: [{ ...fault, when: { at: '1s' }, every: '1s' }],
  }),
});

const CASES: Readonly<Record<string, Case>> = {
  freezes: repeating({ do: 'freeze', for: '500ms' }, { work: '20ms' }, {}, '100ms'),
  'stops that run out of grace': repeating({ do: 'replace' }, { work: '200ms' }, { stop: { grace: '100ms' } }),
  kills: repeating({ do: 'kill' }, { work: '200ms' }),
  'signals, with every request lost': repeating({ do: 'signal', signal: 'SIGWINCH' }, { work: '1s' }, {}, '100ms'),
  'liveness stops': repeating(
    { do: 'signal', signal: 'SIGWINCH' },
    { hangAfter: 5 },
    { stop: { grace: '100ms' }, liveness: { interval: '200ms', timeout: '100ms', failures: 2 } },
  ),
  'listed faults, without defaults': {
    faults: 20,
    withoutRun: true,
    settings: (faults) => ({
      worker: { fixture: {} },
      load: { burst: 1 },
      faults: range(faults).map((index) => ({ do: 'freeze', for: '1s', when: { at: `${index + 1}s` } })),
    }),
  },
};

/** In one process, so that the start of a command cannot flatter the ratio. */
export const growth: Benchmark = async (scratch) => {
  const measureMs = ({ settings, withoutRun }: Case, faults: number): Promise<number> => {
    const file = join(scratch, 'growth.yaml');
    writeFileSync(file, JSON.stringify(settings(faults)));
    const experiment = readExperimentFile(file);
    return medianMs(ROUNDS, async () => {
      if (withoutRun) return withoutDefaults(experiment);
      const { verdict, reason } = judge(experiment, await execute(experiment, { world: 'simulated' }), {
        expectations: true,
      });
      if (verdict !== 'pass') throw new Error(reason);
      return verdict;
    });
  };

  const rows: { label: string; faults: number; tookMs: number; ratio: number }[] = [];
  for (const [label, each] of Object.entries(CASES)) {
    // The larger first, so that the smaller runs on compiled code too.
    const tookMs = await measureMs(each, 10 * each.faults);
    rows.push({ label, faults: 10 * each.faults, tookMs, ratio: tookMs / (await measureMs(each, each.faults)) });
  }
  console.log(
    table(
      ['', 'faults', 'median ms', '× a tenth', 'target'],
      rows.map(({ label, faults, tookMs, ratio }) => [
        label,
        `${faults}`,
        tookMs.toFixed(0),
        ratio.toFixed(1),
        `${TARGET_FOR_TENFOLD}`,
      ]),
    ),
  );
  return rows.every(({ ratio }) => ratio <= TARGET_FOR_TENFOLD);
};
