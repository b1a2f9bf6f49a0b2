import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Gates, judge } from '../experiment/evaluate.js';
import type { Experiment } from '../experiment/experiment.js';
import type { RunResult } from '../experiment/result.js';
import { failIfProgramMissing } from '../experiment/strict.js';
import { readStoredExperiment } from '../files/stored-experiment.js';
import { History } from '../history/history.js';
import { migrateBaseline } from './migrate.js';
import { readHistory } from './read-history.js';
import { RUN_FILES } from './run-folder.js';
import type { StoredRun } from './stored-run.js';

export interface Rejudged {
  readonly result: RunResult;
  /** Absent for an experiment that was not run. */
  readonly recorded?: { readonly experiment: Experiment; readonly history: History };
}

/** Judges a stored history again, against the expectations and the baseline that it had. */
export async function rejudge(
  { gates: storedGates, unreadable, ...stored }: StoredRun,
  strict = false,
): Promise<Rejudged> {
  if (unreadable) return { result: stored };
  const historyFile = join(stored.dir, RUN_FILES.history);
  if (!existsSync(historyFile)) {
    if (stored.verdict === 'pass' && existsSync(stored.dir))
      return withoutEvidence({ ...stored, gates: storedGates }, `its ${RUN_FILES.history} is missing`);
    return { result: strict ? failIfProgramMissing(stored) : stored };
  }

  const experiment = readStoredExperiment(stored.dir, stored.name);
  const gates = gatesFor(experiment, storedGates, strict);
  const history = new History(stored.world);
  await readHistory(historyFile, (event) => history.add(event));

  // A trial of `tune` that misses the goal is an answer, not a failure.
  const judgement = judge(experiment, history, stored.suite?.command === 'tune' ? { expectations: false } : gates);
  const ofGoal = stored.suite?.command === 'tune' && gates.expectations ? judge(experiment, history, gates) : undefined;
  const metGoal = ofGoal && ofGoal.missed.length === 0 && !ofGoal.unaccepted;
  // A verdict that rests on several attempts cannot be recomputed from the last history alone.
  const lacksBaseline = gates.baseline?.required && Boolean(judgement.baseline?.notices.length);
  const restedOnAttempts =
    stored.retried &&
    !lacksBaseline &&
    !judgement.partial &&
    (judgement.doubt || judgement.stretch || judgement.disturbance.state === 'disturbed');
  const keepsVerdict = restedOnAttempts || stored.hunt !== undefined;
  const { verdict, reason, doubt } = keepsVerdict ? stored : judgement;
  // Results of the first release have no code.
  const codeOfAttempts = verdict === 'fail' ? 'regression' : (judgement.doubt ?? 'disturbed');
  const failureCode = keepsVerdict ? (stored.reasonCode ?? codeOfAttempts) : judgement.reasonCode;
  const reasonCode = verdict === 'pass' ? undefined : failureCode;
  // Lines are those of the file that the user wrote, not of the stored copy.
  const missed = judgement.missed.map((miss) => ({
    ...miss,
    line: stored.missed.find(({ key }) => key === miss.key)?.line,
  }));
  return {
    result: { ...stored, ...judgement, verdict, reason, reasonCode, doubt, missed, metGoal, durationMs: history.endMs },
    recorded: { experiment, history },
  };
}

function gatesFor(experiment: Experiment, { baseline, ...gates }: Gates, strict: boolean): Gates {
  if (!baseline) return gates;
  const stored = baseline.stored && migrateBaseline(baseline.stored, experiment);
  return { ...gates, baseline: { ...baseline, stored, ...(strict && { required: true, strict }) } };
}

/** The result of a run whose history cannot be judged again. A failure stands; a pass becomes inconclusive. */
export function withoutEvidence({ gates: _, ...stored }: StoredRun, cause: string): Rejudged {
  if (stored.verdict === 'fail' || stored.verdict === 'error')
    return { result: { ...stored, notices: [...(stored.notices ?? []), cause] } };
  return { result: { ...stored, verdict: 'inconclusive', reason: cause, reasonCode: 'unreadable-run' } };
}
