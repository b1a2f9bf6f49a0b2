import type { WorldName } from '../../core/history/events.js';
import type { ReasonCode } from '../../judge/reason-codes.js';
import { type KindName, kindNamed } from './names.js';
import type { Judgement } from './result.js';

/** For an experiment that was skipped, or refused as bad input. Nothing was measured. */
export function notRun(
  name: string,
  world: WorldName,
  verdict: 'skipped' | 'error',
  reason: string,
  kind?: KindName,
  reasonCode: ReasonCode = verdict === 'error' ? 'bad-input' : 'drill-skipped',
): Judgement {
  return {
    name,
    kind,
    world,
    verdict,
    reason,
    reasonCode,
    ending: verdict === 'error' ? 'bad-input' : 'not-run',
    partial: false,
    summary: 'It was not run.',
    metrics: Object.fromEntries(Object.keys(kindNamed(kind).metrics).map((metric) => [metric, null])),
    causes: {},
    losses: [],
    findings: [],
    missed: [],
    disturbance: { state: 'unknown', waitMs: null, stealMs: null, lagMs: 0 },
  };
}
