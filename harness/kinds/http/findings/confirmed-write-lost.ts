import { formatDuration, formatList, formatNumber, pluralise } from '../../../core/primitives/format.js';
import { writesIn } from '../../../engine/audit/writes.js';
import { describeBlame } from '../../../judge/loss-group.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { lostWrites } from '../writes/lost.js';
import { trustedWrites } from '../writes/trust.js';

export const confirmedWriteLost: ProcessRule = {
  severity: 'error',
  title: 'A write was answered as done, and is not stored',
  cause: 'The response is sent before the commit, or the store confirms a write before it is durable.',
  fix: 'Answer only after the commit. Work that must follow the response belongs in a durable queue, written in the same transaction.',
  detail:
    'Found when a request that carries `{id}` was answered, and the audit does not find that id. The audit reads again after ' +
    '`audit.within`, and goes on while writes keep landing. Each lost write is put down to the first event after its answer that could have taken it.',
  timingIndependent: true,
  countedIn: ['writesLost'],
  detect({ history }) {
    const writes = trustedWrites(history);
    const lost = writes && lostWrites(history);
    if (!lost?.first) return undefined;
    const groups = new Map<string, { count: number; leadMs: number }>();
    for (const each of lost) {
      const words = each.fellTo === 'none' ? 'with no fault to blame' : describeBlame(each);
      const { count = 0, leadMs = 0 } = groups.get(words) ?? {};
      groups.set(words, {
        count: count + 1,
        leadMs: Math.max(leadMs, (each.fellAtMs ?? 0) - each.write.request.endedMs),
      });
    }
    const parts = [...groups].map(
      ([words, { count, leadMs }]) =>
        `${formatNumber(count)} ${words}${leadMs > 0 ? ` (answered up to ${formatDuration(leadMs)} earlier)` : ''}`,
    );
    const answered = writes?.filter(({ request }) => request.outcome === 'answered').length ?? 0;
    return `Of ${pluralise(answered, 'answered write')}, ${pluralise(lost.length, 'was', 'were')} lost: ${formatList(parts)}.`;
  },
  adviceFor({ history }) {
    // The audit has shown that it lists a new write beside the old ones.
    if (
      history.all('audited')[0]?.controls?.some(({ result }) => result === 'listed') &&
      !lostWrites(history).some(({ fellTo }) => fellTo === 'none')
    )
      return undefined;
    const { cause } = confirmedWriteLost;
    if (lostWrites(history).some(({ fellTo }) => fellTo === 'none'))
      return {
        cause:
          'Either the worker drops writes by itself, or the audit lists only a part of what is stored, as a page does, or writes land later than audit.within.',
        fix: 'Make sure that the audit lists every record, and raise audit.within. If writes are still missing, answer only after the commit.',
      };
    return writesIn(history)?.some(({ timesStored }) => timesStored > 0)
      ? undefined
      : { cause: `${cause} The audit found no id at all, so check too that it lists what {id} is stored in.` };
  },
};
