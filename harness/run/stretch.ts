/** When a run is repeated with its durations stretched, and by how much. */

import { RUN_LIMITS } from '../config/limits.js';
import type { Experiment } from '../experiment/experiment.js';
import { worldSpecOf } from '../experiment/experiment.js';
import type { RunResult } from '../experiment/result.js';
import { stretchFor } from '../judge/disturbance.js';
import { measuredMetrics } from '../judge/stretched.js';
import { fixtureOf } from '../launchers/fixture/launcher.js';
import { programsOf } from '../world/spec.js';

const STRETCH = { least: 2, most: 16 } as const;
/** Below this slowdown the disturbance may have passed, so an ordinary attempt, which gates times too, comes first. */
const BRIEF_SLOWDOWN = 2.5;
/** Leaves room for a stretched run to take longer than the attempt that it was sized from. */
const PLANNED_SHARE = 2 / 3;

/** A real command's own work cannot be stretched. */
export function isStretchable(experiment: Experiment): boolean {
  const spec = worldSpecOf(experiment);
  return (
    spec !== undefined && spec.commands.length === 0 && programsOf(spec).every(({ program }) => fixtureOf(program))
  );
}

/** The stretch of the attempt that follows these, if it should have one. */
export function nextStretch(
  experiment: Experiment,
  attempts: readonly RunResult[],
  isLast: boolean,
): number | undefined {
  const last = attempts.at(-1);
  if (!last || !isStretchable(experiment) || (last.disturbance.state !== 'disturbed' && !last.stretch))
    return undefined;
  if (!isLast && !last.stretch && (last.disturbance.slowdown ?? 1) < BRIEF_SLOWDOWN) return undefined;
  // Only an ordinary attempt can confirm a time that the waiting does not explain.
  if (!isLast && !last.stretch && last.reasonCode === 'unconfirmed') return undefined;

  // A stretched run cannot test an expectation on a measured figure, so an ordinary attempt must have met those.
  const expected = Object.keys(experiment.settings.expect ?? {}).filter((key) =>
    measuredMetrics(experiment).includes(key),
  );
  const metThem = ({ stretch, ending, missed }: RunResult): boolean =>
    !stretch && ending === 'complete' && !missed.some(({ metric = '' }) => expected.includes(metric));
  if (expected.length > 0 && !attempts.some(metThem)) return undefined;

  const needed = Math.max(STRETCH.least, ...attempts.map(({ disturbance }) => stretchFor(disturbance)));
  const affordable = Math.floor((PLANNED_SHARE * RUN_LIMITS.stretchedMs) / last.durationMs);
  const stretch = Math.min(needed, STRETCH.most, affordable);
  return stretch >= STRETCH.least ? stretch : undefined;
}
