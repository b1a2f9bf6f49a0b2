/** What the findings about a worker that fails by itself share. */

import { statusName } from '../../../../core/history/status.js';
import { formatList, formatNumber } from '../../../../core/primitives/format.js';
import type { LazyList } from '../../../../core/primitives/lazy-list.js';
import { tally } from '../../../../core/primitives/statistics.js';
import { fixtureOf } from '../../../../engine/launchers/fixture/launcher.js';
import type { FellTo } from '../../../../judge/loss-group.js';
import type { Evidence } from '../../../shared/process/evidence.js';
import { firstFaultMs } from '../../../shared/process/first-fault.js';
import type { Loss } from '../../../shared/process/losses.js';

/** Losses that came before any fault, and that the supervisor had no part in. The fixture crashes only when told to. */
export function lossesBeforeFaults({ history, losses, plan }: Evidence): LazyList<Loss> {
  const ownCauses: FellTo[] = fixtureOf(plan.worker.program) ? ['none'] : ['none', 'crash', 'down'];
  return losses
    .to(...ownCauses)
    .filter(({ request, generation }) => request.endedMs < firstFaultMs(history, generation));
}

const IN_WORDS: Readonly<Record<string, string>> = {
  timeout: 'timed out',
  'refused-stream': 'refused as streams',
  'tls-error': 'failed in the TLS handshake',
};

/** "5 with status 500 and 1 reset". */
export function describeFailures(losses: LazyList<Loss>): string {
  const ways = tally(losses.map(({ request }) => request.cause ?? `with status ${statusName(request.status)}`));
  return formatList([...ways].map(([way, count]) => `${formatNumber(count)} ${IN_WORDS[way] ?? way}`));
}
