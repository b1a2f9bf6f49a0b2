import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { History } from '../../core/history/history.js';
import { ofType } from '../../judge/objection.js';
import type { Policy } from '../../judge/policy.js';
import { evaluate } from '../../kinds/experiment/evaluate.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { type RunResult, withVerdict } from '../../kinds/experiment/result.js';
import { failIfProgramMissing } from '../../kinds/experiment/strict.js';
import { readStoredExperiment } from '../../storage/files/stored-experiment.js';
import { migrateBaseline } from '../../storage/store/migrate/baseline.js';
import { readHistory } from '../../storage/store/read-history.js';
import { RUN_FILES } from '../../storage/store/run-folder.js';
import type { StoredRun } from '../../storage/store/stored-run.js';
import type { Run } from './attempt.js';

export interface Rejudged {
  readonly result: RunResult;
  /** Absent for an experiment that was not run. */
  readonly recorded?: Run;
}

/** Judges a stored history again, under the policy that it had. `strict` adds to that. */
export async function rejudge(stored: StoredRun, strict = false): Promise<Rejudged> {
  const { gates, earlier = [], settled, unreadable, ...origin } = stored;
  if (unreadable) return { result: origin };
  const historyFile = join(stored.dir, RUN_FILES.history);
  if (!existsSync(historyFile)) {
    if (stored.verdict === 'pass' && existsSync(stored.dir))
      return withoutEvidence(stored, `its ${RUN_FILES.history} is missing`);
    return { result: strict ? failIfProgramMissing(origin) : origin };
  }

  const experiment = readStoredExperiment(stored.dir, stored.name);
  const history = new History(stored.world);
  await readHistory(historyFile, (event) => history.add(event));
  const policy = policyFor(experiment, gates, strict);
  const { judgement, attempt, decision } = evaluate(experiment, history, policy, earlier);

  // A history that has since been cut short, or a stricter policy, objects to a verdict that was settled before.
  const isSettled = judgement.ending === stored.ending && ofType(attempt.objections, 'weak-baseline').length === 0;
  // Lines are those of the file that the user wrote, not of the stored copy.
  const missed = judgement.missed.map((miss) => ({
    ...miss,
    line: stored.missed.find(({ key }) => key === miss.key)?.line,
  }));
  const result = { ...origin, ...judgement, missed, durationMs: history.endMs };
  const run = { experiment, history, policy, attempt, decision, earlier, result };
  return { result: settled && isSettled ? withVerdict(result, settled) : result, recorded: run };
}

function policyFor(experiment: Experiment, { baseline, ...policy }: Policy, strict: boolean): Policy {
  if (!baseline) return policy;
  const stored = baseline.stored && migrateBaseline(baseline.stored, experiment);
  return { ...policy, baseline: { ...baseline, stored, ...(strict && { required: true, strict }) } };
}

/** The result of a run whose history cannot be judged again. A failure stands; a pass becomes inconclusive. */
export function withoutEvidence(
  { gates: _, earlier: __, settled: ___, ...stored }: StoredRun,
  cause: string,
): Rejudged {
  if (stored.verdict === 'fail' || stored.verdict === 'error')
    return { result: { ...stored, notices: [...(stored.notices ?? []), cause] } };
  return { result: { ...stored, verdict: 'inconclusive', reason: cause, reasonCode: 'unreadable-run' } };
}
