import { asDrill } from '../../commands/check/drill-result.js';
import { describeGoal } from '../../commands/hunt/goal.js';
import type { Rejudged } from '../../commands/run/rejudge.js';
import { allSettings } from '../../judge/baseline/non-default-settings.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { type RunData, timelineOf } from '../timeline/timeline.js';
import { type MemoryChart, memoryChartOf } from './memory-chart.js';

/** A run as the page shows it. The view's size is bounded, so the history can be freed before the next is read. */
export interface RunView {
  readonly result: RunResult;
  readonly description?: string;
  /** Of a trial of `tune`. */
  readonly goal?: readonly string[];
  readonly data?: Omit<RunData, 'title'>;
  readonly memory?: MemoryChart;
}

export function runViewOf({ result: judged, recorded }: Rejudged, withTimeline: boolean): RunView {
  const isTrial = judged.suite?.command === 'tune' && recorded?.policy.expectations;
  const result = recorded?.policy.drill
    ? asDrill(recorded)
    : { ...judged, metGoal: isTrial ? judged.verdict === 'pass' : undefined };
  const data =
    recorded && withTimeline
      ? { timeline: timelineOf(recorded.history, recorded.experiment), settings: allSettings(recorded.experiment) }
      : undefined;
  const settings = recorded?.experiment.settings;
  const goal = result.suite?.command === 'tune' ? describeGoal(settings?.expect ?? {}) : undefined;
  return { result, description: settings?.description, goal, data, memory: recorded && memoryChartOf(recorded) };
}

export interface Card extends RunView {
  /** The card's anchor in the page. */
  readonly id: string;
}
