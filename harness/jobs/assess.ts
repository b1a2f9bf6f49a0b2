import type { Experiment } from '../experiment/experiment.js';
import { INSPECTED, type MetricName, OUTCOMES_OF, PROCESS_METRICS } from '../experiment/vocabulary.js';
import { type Assessment, assessProcesses } from '../judge/assessment.js';
import { diagnose, HTTP_RULES, ITEM_RULES } from '../judge/diagnose.js';
import { highest, sum, tally, toTenth } from '../judge/figures.js';
import type { Ledger } from '../judge/ledger.js';
import { Losses } from '../judge/losses.js';
import { measure, type Traits } from '../judge/metrics.js';
import { counted, grouped, listed } from '../judge/wording.js';
import { type Account, accountsOf, timesOf } from './books.js';
import { disruptionsIn, recoveriesOf } from './disruptions.js';
import { itemWork } from './item-work.js';
import { whyUnsound } from './soundness.js';

export const ITEM_TRAITS: Readonly<Record<Exclude<MetricName<'jobs'>, MetricName<'http'>>, Traits>> = {
  items: { better: 'neither' },
  completed: { better: 'higher' },
  duplicated: { better: 'lower' },
  failed: { better: 'lower' },
  cancelled: { better: 'neither' },
  stuck: { better: 'lower' },
  lost: { better: 'lower' },
  redone: { better: 'lower' },
  recoveryMs: { better: 'lower', varies: 'always' },
};

/** Those findings about a process that do not speak of requests. */
export const PROCESS_FINDINGS = ['crash-loop', 'restart-storm', 'gave-up', 'memory-kill', 'orphan-left'] as const;

const FATES: Readonly<Record<Account['outcome'], string>> = {
  completed: 'done once',
  duplicated: 'done more than once',
  failed: 'given up as failed',
  cancelled: 'cancelled',
  stuck: 'started and never done',
  lost: 'never started',
};

export function assessJobs(plan: Experiment<'jobs'>, ledger: Ledger): Assessment {
  // Before enqueueing has begun, no item is owed anything.
  const accounts = ledger.all('phase-began').length > 0 ? accountsOf(plan, ledger) : [];
  const disruptions = disruptionsIn(ledger);
  const outcomes = tally(accounts.map(({ outcome }) => outcome));
  const redone = sum(accounts.map((account) => Math.max(0, timesOf(account, 'start').length - 1)));
  const recoveriesMs = accounts.flatMap((account) =>
    recoveriesOf(account, disruptions).map(({ atMs, restartMs }) => restartMs - atMs),
  );
  const own = Object.entries(ledger.all('inspected')[0]?.metrics ?? {});
  const metrics = {
    items: accounts.length,
    ...Object.fromEntries(OUTCOMES_OF.jobs.map((outcome) => [outcome, outcomes.get(outcome) ?? 0])),
    redone,
    recoveryMs: toTenth(highest(recoveriesMs)),
    ...measure(ledger, plan, [...PROCESS_METRICS, 'stopMs']),
    ...Object.fromEntries(own.map(([name, value]) => [INSPECTED + name, value])),
  };

  const ofProcesses = assessProcesses(plan, ledger, itemWork(ledger, accounts));
  const unsound =
    ofProcesses.unsound ?? (ledger.ending?.reason === 'complete' ? whyUnsound(plan, ledger, accounts) : undefined);
  const rules = {
    ...Object.fromEntries(PROCESS_FINDINGS.map((code) => [code, HTTP_RULES[code]])),
    // An item that was not given its time is neither lost nor stuck.
    ...(ledger.ending?.reason === 'complete' && unsound === undefined && ITEM_RULES),
  };
  return {
    ...ofProcesses,
    unsound,
    summary: summarise(outcomes, redone),
    metrics,
    causes: {},
    losses: [],
    findings: diagnose(rules, { plan, ledger, losses: new Losses(ledger), metrics, accounts, disruptions }),
    lossRecords: () =>
      accounts
        .filter(({ outcome }) => outcome !== 'completed')
        .map((account) => ({
          id: account.id,
          outcome: account.outcome,
          startsMs: timesOf(account, 'start'),
          donesMs: timesOf(account, 'done'),
        })),
  };
}

function summarise(outcomes: ReadonlyMap<Account['outcome'], number>, redone: number): string {
  const parts = OUTCOMES_OF.jobs
    .filter((outcome) => outcomes.has(outcome))
    .map((outcome, index) => {
      const count = outcomes.get(outcome) ?? 0;
      return `${index === 0 ? counted(count, 'item was', 'items were') : grouped(count)} ${FATES[outcome]}`;
    });
  if (parts.length === 0) return 'No item was enqueued.';
  return `${listed(parts)}.${redone > 0 ? ` Work was started again ${counted(redone, 'time')}.` : ''}`;
}
