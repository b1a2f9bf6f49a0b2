import type { History } from '../../core/history/history.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { judge } from '../../kinds/experiment/evaluate.js';
import { type ExecuteOptions, executeIn } from '../../kinds/experiment/execute.js';
import { type Experiment, worldSpecOf } from '../../kinds/experiment/experiment.js';
import { RULES } from '../../kinds/experiment/names.js';
import { withValues } from '../../kinds/experiment/parse.js';
import { outcomeCounts, sourceOf } from '../../output/timeline/outcomes.js';
import { timelineOf } from '../../output/timeline/timeline.js';
import { SimulatedWorld } from '../../worlds/simulated/simulated-world.js';
import { checkSimulated } from '../../worlds/simulated/unsupported.js';
import type { Defer } from '../../worlds/simulated/virtual-time.js';
import type { Played, PlayRequest } from './playground.js';

/** The experiment that the page's settings make. */
export const experimentFor = ({ name, settings, values }: PlayRequest): Experiment =>
  withValues({ name, settings, dir: '.' }, values);

export function simulate(
  experiment: Experiment,
  options: Pick<ExecuteOptions, 'signal' | 'onEvent'> = {},
): Promise<History> {
  const spec = worldSpecOf(experiment);
  if (spec) checkSimulated(spec);
  const defer: Defer = (action) => setTimeout(action);
  return executeIn(experiment, async (journal) => new SimulatedWorld(spec?.sim, journal, defer), {
    ...options,
    world: 'simulated',
  });
}

/** Simulates and judges, as `run --sim` does. */
export async function play(request: PlayRequest): Promise<Played> {
  try {
    const experiment = experimentFor(request);
    const history = await simulate(experiment);
    const result = judge(experiment, history, { expectations: false });
    if (result.ending === 'over-limit') return { state: 'too-long' };
    const metrics = Object.entries(experiment.definition.metrics).map(([name, { label, digits }]) => [
      name,
      { label, digits, value: result.metrics[name] ?? null },
    ]);
    return {
      state: 'played',
      source: sourceOf(result),
      reason: result.reason,
      outcomes: outcomeCounts(result),
      metrics: Object.fromEntries(metrics),
      findings: result.findings.map((finding) => {
        const { title, fix } = RULES[finding.code];
        return { ...finding, title, hasUsualFix: finding.fix === fix };
      }),
      timeline: timelineOf(history, experiment),
    };
  } catch (error) {
    if (!(error instanceof BadInputError)) throw error;
    return { state: 'invalid', problems: error.problems.map(({ key, message }) => ({ key, message })) };
  }
}
