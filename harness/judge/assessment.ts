import type { Experiment, ProcessPlan } from '../experiment/experiment.js';
import type { Judgement } from '../experiment/result.js';
import type { History } from '../history/history.js';
import { measure } from '../kinds/http/metrics.js';
import { replicaRows } from '../kinds/http/replicas.js';
import { requestWork } from '../kinds/http/request-work.js';
import { groupLosses, Losses, lossRecords, summarise } from '../kinds/shared/process/losses.js';
import { whyNeverReady } from '../kinds/shared/process/never-ready.js';
import { daemonAdvice, processNotices } from '../kinds/shared/process/notices.js';
import { faultCoverage, type Untested, type Work } from '../kinds/shared/process/untested-faults.js';
import { tally } from '../primitives/statistics.js';
import { diagnose, HTTP_RULES } from './diagnose.js';
import { measureDisturbance } from './disturbance.js';

/** What a kind of experiment reads from its history, before any expectation or baseline is consulted. */
export interface Assessment
  extends Pick<
    Judgement,
    'summary' | 'notices' | 'metrics' | 'causes' | 'losses' | 'findings' | 'disturbance' | 'sites' | 'replicas'
  > {
  /** The lines of losses.ndjson. */
  lossRecords(): Iterable<object>;
  readonly neverReady?: string;
  /** Why the run has not tested what it set out to. A finding that is forbidden fails it all the same. */
  readonly untested: readonly Untested[];
  /** How the worker failed with no fault to explain it. A miss then stands, though a fault went untested. */
  readonly ownFailure?: string;
  /** Why its figures cannot be trusted at all. */
  readonly invalid?: string;
}

export function assessHttp(experiment: Experiment<'http'>, history: History): Assessment {
  const losses = new Losses(history);
  const groups = groupLosses(losses.all);
  const metrics = measure(history, experiment);
  return {
    ...assessProcesses(experiment, history, requestWork(experiment, history, losses)),
    summary: summarise(history.requests.length, groups),
    metrics,
    causes: Object.fromEntries(tally(losses.all.map(({ request }) => request.cause))),
    losses: groups,
    replicas: experiment.balanced ? replicaRows(history) : undefined,
    findings: diagnose(HTTP_RULES, { plan: experiment, history, losses, metrics }),
    lossRecords: () => lossRecords(losses.all),
  };
}

/** What holds for any supervised worker, whatever its work. */
export function assessProcesses(
  plan: ProcessPlan,
  history: History,
  work: Work,
): Pick<Assessment, 'disturbance' | 'neverReady' | 'untested' | 'notices' | 'ownFailure' | 'invalid'> {
  const { untested, notices } = faultCoverage(plan, history, work);
  return {
    disturbance: measureDisturbance(history, plan),
    neverReady: history.ending?.reason === 'never-ready' ? whyNeverReady(history, plan) : undefined,
    // A daemon may be seen to listen before its launcher exits. No signal of the run would then reach it.
    invalid: daemonAdvice(history),
    untested,
    notices: [...notices, ...processNotices(history)],
    ownFailure: work.ownFailure,
  };
}
