/** The pipeline from a history to a result. Every command judges through it, and so does `report`. */

import type { History } from '../../core/history/history.js';
import type { Assessment } from '../../judge/assessment.js';
import type { Attempt } from '../../judge/attempt.js';
import { decide, type FinalOrRetry } from '../../judge/decide.js';
import { objectionsTo } from '../../judge/objections.js';
import type { Policy } from '../../judge/policy.js';
import { attemptOf } from './attempt.js';
import type { Experiment } from './experiment.js';
import { judgementOf } from './judgement.js';
import { noticesOnSettings } from './notices.js';
import type { Judgement } from './result.js';
import { shown } from './shown.js';

export interface Evaluation {
  readonly attempt: Attempt;
  readonly decision: FinalOrRetry;
  readonly judgement: Judgement;
}

export function assess(experiment: Experiment, history: History): Assessment {
  const assessment = experiment.definition.assess(shown(experiment).plan, history);
  const onSettings = noticesOnSettings(experiment, assessment.findingsNotTried);
  return { ...assessment, notices: [...(assessment.notices ?? []), ...onSettings] };
}

/** A pure function of its arguments. `earlier` are the attempts at the same run before this history. */
export function evaluate(
  experiment: Experiment,
  history: History,
  policy: Policy,
  earlier: readonly Attempt[] = [],
  assessment: Assessment = assess(experiment, history),
): Evaluation {
  const gated = objectionsTo(history, experiment, assessment, policy);
  const attempt = attemptOf(experiment, history, assessment, gated, policy);
  const decision = decide(earlier, attempt, policy);
  return { attempt, decision, judgement: judgementOf(experiment, history, assessment, gated, decision) };
}

/** For a history that is the only attempt. */
export const judge = (experiment: Experiment, history: History, policy: Policy): Judgement =>
  evaluate(experiment, history, policy).judgement;
