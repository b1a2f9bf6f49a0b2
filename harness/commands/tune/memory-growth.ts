/** A memory limit that fits one run is no answer for a worker that keeps growing. This looks for such growth. */

import { pairs, range, sum } from 'd3-array';
import { LIMITS } from '../../core/config/limits.js';
import type { History } from '../../core/history/history.js';
import { between } from '../../core/primitives/by-time.js';
import { highest } from '../../core/primitives/statistics.js';
import { BYTES_PER_MIB } from '../../core/primitives/units.js';
import type { StatedDecision } from '../../judge/verdict.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { withValues } from '../../kinds/experiment/parse.js';
import type { Judgement } from '../../kinds/experiment/result.js';

export const MEMORY_LIMIT_KEY = 'supervisor.memory.limit';
export const LOAD_TIMES = 4;
/** A steady worker's peak can differ this much from run to run, as in a baseline's tolerance. */
const TOLERANCE = { share: 0.25, leastMiB: 10 } as const;

export const withHeadroom = (limitBytes: number): number =>
  Math.ceil(((1 + TOLERANCE.share) * limitBytes) / BYTES_PER_MIB) * BYTES_PER_MIB;

/** The experiment with its load sent LOAD_TIMES times over. Undefined for jobs, and past the limits on load. */
export function withLongerLoad(experiment: Experiment): Experiment | undefined {
  if (experiment.kind !== 'http') return undefined;
  const phases = [experiment.settings.load].flat();
  const requests = sum(experiment.plan.load, (phase) => phase.requests);
  if (LOAD_TIMES * phases.length > LIMITS.phases || LOAD_TIMES * requests > LIMITS.requests) return undefined;
  const again = phases.map(({ start, ...phase }, index) =>
    index === 0 || start !== undefined ? { ...phase, start: 'settled', overlap: false } : phase,
  );
  const load = [...phases, ...range(1, LOAD_TIMES).flatMap(() => again)];
  return { ...withValues(experiment, { load, deadline: null }), file: experiment.file, imported: experiment.imported };
}

/** From a run under the longer load, with headroom over the limit that met the goal. */
export function growthUnderLongerLoad(
  atLimit: Judgement,
  longer: Judgement,
  looserLimit: string,
): StatedDecision | undefined {
  const under = `under ${LOAD_TIMES} times the load`;
  if (Number(longer.metrics.memoryKills) > LOAD_TIMES * Number(atLimit.metrics.memoryKills))
    return grows(`${under} the worker went over ${looserLimit}`);
  const { verdict, reason, reasonCode, partial } = longer;
  return partial ? { verdict, reasonCode, reason: `${under}, ${reason}` } : undefined;
}

/** For work that cannot be made longer: whether the peak rose in every quarter of it. */
export function growthWithinRun(history: History): StatedDecision | undefined {
  const fromMs = history.all('phase-began')[0]?.atMs ?? 0;
  const edgesMs = range(5).map((quarter) => fromMs + ((history.endMs - fromMs) * quarter) / 4);
  const peaksMiB = pairs(
    edgesMs,
    (a, b) => highest(between(history.all('measured'), a, b).map(({ rssMiB }) => rssMiB)) ?? 0,
  );
  const [, halfMiB = 0, , endMiB = 0] = peaksMiB;
  return pairs(peaksMiB).every(([a, b]) => b > a) && endMiB - halfMiB >= TOLERANCE.leastMiB
    ? grows(`the worker's memory use rose until the end of the run, from ${halfMiB} MiB half way to ${endMiB} MiB`)
    : undefined;
}

const grows = (seen: string): StatedDecision => ({
  verdict: 'fail',
  reasonCode: 'memory-grows',
  reason: `${seen}. Its memory grows with the work, so a limit only puts off the kill. Bound what it holds, or, if it levels off later, tune with work that lasts until then`,
});
