import { type KindName, METRICS_OF } from '../experiment/vocabulary.js';
import type { WorldName } from '../history/events.js';
import type { Judgement } from './result.js';

/** For an experiment that was skipped, or refused as bad input. Nothing was measured. */
export function notRun(
  name: string,
  world: WorldName,
  verdict: 'skipped' | 'error',
  reason: string,
  kind?: KindName,
): Judgement {
  return {
    name,
    kind,
    world,
    verdict,
    reason,
    ending: verdict === 'error' ? 'bad-input' : 'not-run',
    partial: false,
    summary: 'It was not run.',
    metrics: Object.fromEntries(METRICS_OF[kind ?? 'http'].map((metric) => [metric, null])),
    causes: {},
    losses: [],
    findings: [],
    missed: [],
    disturbance: { state: 'unknown', waitMs: null, stealMs: null, lagMs: 0 },
  };
}
