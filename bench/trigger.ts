import { join } from 'node:path';
import { History } from '../harness/core/history/history.js';
import { percentile } from '../harness/core/primitives/statistics.js';
import { readHistory } from '../harness/storage/store/read-history.js';
import { RUN_FILES } from '../harness/storage/store/run-folder.js';
import { type Benchmark, exitdrillUnder, median } from './benchmark.js';
import { canPin, nginxExperiment, ON_CLIENT_CORE } from './nginx.js';

const TARGET_MS = 2;
const FAULTS = 100;
const ANSWERS_APART = 50;

/** The delay from the triggering answer to the fault's signal, not counting the survey in between. */
export const trigger: Benchmark = async (scratch) => {
  if (!canPin()) return true;
  const counts = Array.from({ length: FAULTS }, (_, index) => (index + 1) * ANSWERS_APART);
  const file = await nginxExperiment(scratch, {
    load: { requests: (FAULTS + 1) * ANSWERS_APART, interval: '1ms', connections: 'keep-alive' },
    faults: counts.map((answered) => ({ do: 'signal', signal: 'SIGCONT', when: { answered } })),
  });
  const [run] = await exitdrillUnder(ON_CLIENT_CORE, scratch, ['run', file]);
  const history = new History();
  await readHistory(join(scratch, run?.dir ?? '', RUN_FILES.history), (event) => history.add(event));

  const answers = [...history.requests];
  const timeOf = (event: { readonly atMs: number } | undefined): number => event?.atMs ?? Number.NaN;
  const readsMs = counts.map(
    (_, index) => timeOf(history.all('surveyed')[index]) - timeOf(history.all('fault-fired')[index]),
  );
  const restMs = counts.map(
    (count, index) =>
      timeOf(history.generations[0]?.signals[index]) - (answers[count - 1]?.endedMs ?? 0) - (readsMs[index] ?? 0),
  );
  console.log(
    `  ${median(restMs).toFixed(2)} ms (median of ${FAULTS}; p99 ${percentile(restMs, 0.99)?.toFixed(2)} ms; target ${TARGET_MS} ms), and ${median(readsMs).toFixed(1)} ms for the read`,
  );
  return median(restMs) < TARGET_MS;
};
