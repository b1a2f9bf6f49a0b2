import { METRIC_NAMES } from '../experiment/vocabulary.js';
import type { WorldName } from '../history/events.js';
import type { Metrics } from './metrics.js';
import type { Judgement } from './result.js';

/** For an experiment that was skipped, or refused as bad input. Nothing was measured. */
export function notRun(name: string, world: WorldName, verdict: 'skipped' | 'error', reason: string): Judgement {
  return {
    name,
    world,
    verdict,
    reason,
    ending: verdict === 'error' ? 'bad-input' : 'not-run',
    partial: false,
    summary: 'It was not run.',
    metrics: Object.fromEntries(METRIC_NAMES.map((metric) => [metric, null])) as unknown as Metrics,
    causes: {},
    losses: [],
    findings: [],
    missed: [],
    disturbance: { state: 'unknown', waitMs: null, stealMs: null, lagMs: 0 },
  };
}
