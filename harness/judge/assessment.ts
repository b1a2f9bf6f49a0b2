import type { Experiment, Plan } from '../experiment/experiment.js';
import { diagnose, HTTP_RULES } from './diagnose.js';
import { measureDisturbance } from './disturbance.js';
import { tally } from './figures.js';
import type { Ledger } from './ledger.js';
import { groupLosses, Losses, lossRecords, summarise } from './losses.js';
import { measure } from './metrics.js';
import { whyNeverReady } from './never-ready.js';
import { daemonAdvice, processNotices } from './process-notices.js';
import { replicaRows } from './replicas.js';
import { requestWork } from './request-work.js';
import type { Judgement } from './result.js';
import { faultCoverage, type Untested, type Work } from './untested-faults.js';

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
  readonly unsound?: string;
}

export function assessHttp(experiment: Experiment<'http'>, ledger: Ledger): Assessment {
  const losses = new Losses(ledger);
  const groups = groupLosses(losses.all);
  const metrics = measure(ledger, experiment);
  return {
    ...assessProcesses(experiment, ledger, requestWork(experiment, ledger, losses)),
    summary: summarise(ledger.requests.length, groups),
    metrics,
    causes: Object.fromEntries(tally(losses.all.map(({ request }) => request.cause))),
    losses: groups,
    replicas: experiment.balanced ? replicaRows(ledger) : undefined,
    findings: diagnose(HTTP_RULES, { plan: experiment, ledger, losses, metrics }),
    lossRecords: () => lossRecords(losses.all),
  };
}

/** What holds for any supervised worker, whatever its work. */
export function assessProcesses(
  plan: Plan,
  ledger: Ledger,
  work: Work,
): Pick<Assessment, 'disturbance' | 'neverReady' | 'untested' | 'notices' | 'ownFailure' | 'unsound'> {
  const { untested, notices } = faultCoverage(plan, ledger, work);
  return {
    disturbance: measureDisturbance(ledger, plan),
    neverReady: ledger.ending?.reason === 'never-ready' ? whyNeverReady(ledger, plan) : undefined,
    // A daemon may be seen to listen before its launcher exits. No signal of the run would then reach it.
    unsound: daemonAdvice(ledger),
    untested,
    notices: [...notices, ...processNotices(ledger)],
    ownFailure: work.ownFailure,
  };
}
