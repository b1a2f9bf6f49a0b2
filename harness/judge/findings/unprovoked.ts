/** What the findings about a worker that fails by itself share. */
import { tally } from '../figures.js';
import type { LongList } from '../long-list.js';
import type { FellTo, Loss } from '../losses.js';
import { grouped, listed } from '../wording.js';
import type { Evidence } from './rule.js';

/** Losses that came before any fault, and that the supervisor had no part in. The fixture crashes only when told to. */
export function unprovokedLosses({ ledger, losses, plan }: Evidence): LongList<Loss> {
  const faultMs = ledger.all('fault-fired')[0]?.atMs ?? Infinity;
  const ownDoing: FellTo[] = 'fixture' in plan.worker.program ? ['none'] : ['none', 'crash', 'down'];
  return losses
    .to(...ownDoing)
    .filter(({ request, life }) => request.endedMs < Math.min(faultMs, life?.signals[0]?.atMs ?? Infinity));
}

/** "5 with status 500 and 1 reset". */
export function describeFailures(losses: LongList<Loss>): string {
  const ways = tally(losses.map(({ request }) => request.cause ?? `with status ${request.status}`));
  return listed([...ways].map(([way, count]) => `${grouped(count)} ${way === 'timeout' ? 'timed out' : way}`));
}
