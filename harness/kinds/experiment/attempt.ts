import type { History } from '../../core/history/history.js';
import { programsOf } from '../../core/world/spec.js';
import { fixtureOf } from '../../engine/launchers/fixture/launcher.js';
import type { Assessment } from '../../judge/assessment.js';
import type { Attempt } from '../../judge/attempt.js';
import { countsToRepeat } from '../../judge/baseline/busy-samples.js';
import { ofType } from '../../judge/objection.js';
import type { Gated } from '../../judge/objections.js';
import type { Policy } from '../../judge/policy.js';
import { measuredMetrics } from '../../judge/stretched.js';
import { type Experiment, worldSpecOf } from './experiment.js';

export function attemptOf(
  experiment: Experiment,
  { stretch, endMs, ending }: History,
  assessment: Assessment,
  { objections, comparison }: Gated,
  { keepsMetrics }: Policy,
): Attempt {
  // A stretched run cannot test an expectation on a measured metric, so an ordinary attempt must have met those.
  const timed = measuredMetrics(experiment).filter((metric) => metric in (experiment.settings.expect ?? {}));
  const missedTimed = ofType(objections, 'miss').some(({ miss }) => timed.includes(miss.metric ?? ''));
  const timesAreTested = timed.length === 0 || (!stretch && ending?.reason === 'complete' && !missedTimed);
  return {
    objections,
    disturbance: assessment.disturbance,
    stretch,
    durationMs: endMs,
    allowsStretch: isStretchable(experiment) && timesAreTested,
    worse: comparison?.differences.filter(({ direction }) => direction === 'worse') ?? [],
    counts: keepsMetrics && !isStretchable(experiment) ? countsToRepeat(experiment, assessment) : undefined,
  };
}

/** A real command's own work cannot be stretched. */
function isStretchable(experiment: Experiment): boolean {
  const spec = worldSpecOf(experiment);
  return (
    spec !== undefined && spec.commands.length === 0 && programsOf(spec).every(({ program }) => fixtureOf(program))
  );
}
