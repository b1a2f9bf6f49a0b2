import { asDrill, drillOf } from '../../commands/check/drill-result.js';
import { describeGoal } from '../../commands/hunt/goal.js';
import type { Run } from '../../commands/run/attempt.js';
import type { Rejudged } from '../../commands/run/rejudge.js';
import { inLanguage } from '../../core/primitives/label.js';
import { allSettings } from '../../judge/baseline/non-default-settings.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { drillFacts } from '../text/drill-facts.js';
import { type RunData, timelineOf } from '../timeline/timeline.js';
import { type MemoryChart, memoryChartOf } from './memory-chart.js';
import { PACKED_LOG_BYTES, packedLog } from './packed-log.js';

/** A run as the page shows it. The view's size is bounded, so the history can be freed before the next is read. */
export interface RunView {
  readonly result: RunResult;
  readonly description?: string;
  /** Of a drill: what it measured. */
  readonly facts?: string;
  /** Of a trial of `tune`. */
  readonly goal?: readonly string[];
  readonly data?: Omit<RunData, 'title'>;
  readonly memory?: MemoryChart;
}

/** `timelines` is how many the page has, or 0 if this run gets none. */
export function runViewOf({ result: judged, recorded }: Rejudged, timelines: number): RunView {
  const isTrial = judged.suite?.command === 'tune' && recorded?.policy.expectations;
  const result = recorded?.policy.drill
    ? asDrill(recorded)
    : { ...judged, metGoal: isTrial ? judged.verdict === 'pass' : undefined };
  const data = recorded && timelines > 0 ? dataOf(recorded, PACKED_LOG_BYTES / timelines) : undefined;
  const settings = recorded?.experiment.settings;
  const goal = result.suite?.command === 'tune' ? describeGoal(settings?.expect ?? {}) : undefined;
  const drill = recorded?.policy.drill && drillOf(recorded);
  const facts = drill && drillFacts(drill, recorded).join(', ');
  return {
    result,
    description: inLanguage(settings?.description),
    facts,
    goal,
    data,
    memory: recorded && memoryChartOf(recorded),
  };
}

function dataOf({ history, experiment }: Run, logBytes: number): RunView['data'] {
  const timeline = timelineOf(history, experiment);
  return { timeline, settings: allSettings(experiment), packedLog: packedLog(history, timeline, logBytes) };
}

export interface Card extends RunView {
  /** The card's anchor in the page. */
  readonly id: string;
}
