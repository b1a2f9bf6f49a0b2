import type { Experiment, Plan } from '../experiment/experiment.js';
import { diagnose, HTTP_RULES } from './diagnose.js';
import { measureDisturbance } from './disturbance.js';
import { tally } from './figures.js';
import { untested } from './idle-faults.js';
import type { Ledger } from './ledger.js';
import { groupLosses, Losses, lossRecords, summarise } from './losses.js';
import { measure } from './metrics.js';
import { whyNeverReady } from './never-ready.js';
import { replicaRows } from './replicas.js';
import type { Judgement } from './result.js';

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
  readonly untested: readonly string[];
  /** Why its figures cannot be trusted at all. */
  readonly unsound?: string;
}

export function assessHttp(experiment: Experiment<'http'>, ledger: Ledger): Assessment {
  const losses = new Losses(ledger);
  const groups = groupLosses(losses.all);
  const metrics = measure(ledger, experiment);
  return {
    ...assessProcesses(experiment, ledger),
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
): Pick<Assessment, 'disturbance' | 'neverReady' | 'untested'> {
  return {
    disturbance: measureDisturbance(ledger, plan),
    neverReady: ledger.ending?.reason === 'never-ready' ? whyNeverReady(ledger, plan) : undefined,
    untested: untested(plan, ledger),
  };
}
