import { VERBS } from '../history/events.js';
import { highest, percentile } from '../judge/figures.js';
import type { Ledger } from '../judge/ledger.js';
import { counted, time } from '../judge/wording.js';
import { type Account, timesOf } from './books.js';
import type { JobsPlan } from './plan.js';

/** Why the books cannot be trusted, so that nobody is told of lost work on account of a typo or a short deadline. */
export function whyUnsound(plan: JobsPlan, ledger: Ledger, accounts: readonly Account[]): string | undefined {
  const [garbled] = ledger.all('garbled');
  if (garbled)
    return `the effects file cannot be read: ${garbled.why}. Append whole lines of the form "${VERBS.join('|')} ID"`;

  const stranger = accounts.find(({ declared }) => !declared);
  const naming = 'List the ids in enqueue.items (a number N stands for 1 to N), or log "queued ID" for each';
  if (stranger) return `a worker logged the item "${stranger.id}", which was never said to be enqueued. ${naming}`;
  if (accounts.length === 0) return `no item was enqueued. ${naming}`;
  if (ledger.all('enqueued').length === 0)
    return 'the enqueue command was still running at the deadline. Raise deadline';

  const unfinished = accounts.filter(({ outcome }) => outcome === 'stuck' || outcome === 'lost').length;
  if (unfinished === 0 || !wasStillWorking(plan, ledger, accounts)) return undefined;
  return `the workers were still making progress at the deadline of ${time(plan.allowedMs)}, with ${counted(unfinished, 'item')} to go. Raise deadline`;
}

/** Progress is an item's first `start` or first `done`. It is recent if an ordinary item could have been under way since. */
function wasStillWorking({ allowedMs }: JobsPlan, ledger: Ledger, accounts: readonly Account[]): boolean {
  const firstsMs = accounts.flatMap((account) =>
    [timesOf(account, 'start')[0] ?? [], timesOf(account, 'done')[0] ?? []].flat(),
  );
  const tookMs = accounts.flatMap(({ lines: [start, done, more] }) =>
    start && done?.verb === 'done' && !more ? done.atMs - start.atMs : [],
  );
  const deadlineMs = (ledger.all('phase-began')[0]?.atMs ?? 0) + allowedMs;
  const ordinaryMs = percentile(tookMs, 0.5) ?? 0;
  return deadlineMs - (highest(firstsMs) ?? -Infinity) < Math.max(allowedMs / 10, 1.5 * ordinaryMs);
}
