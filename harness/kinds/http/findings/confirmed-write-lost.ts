import { formatDuration, formatList, formatNumber, pluralise } from '../../../core/primitives/format.js';
import type { LazyList } from '../../../core/primitives/lazy-list.js';
import { writesIn } from '../../../engine/audit/writes.js';
import { describeBlame } from '../../../judge/loss-group.js';
import type { Finding } from '../../../judge/rule.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { type LossPattern, lossPattern } from '../writes/loss-pattern.js';
import { type LostWrite, lostWrites } from '../writes/lost.js';
import { trustedWrites } from '../writes/trust.js';

export const confirmedWriteLost: ProcessRule = {
  severity: 'error',
  title: 'A write was answered as done, and is not stored',
  cause:
    'If only the newest are lost, the response came before the commit. If all are, the store is in memory, or a kill met a file in mid-rewrite.',
  fix: 'Answer only after the commit. Replace a file by renaming a new one over it.',
  detail:
    'Found when a write was answered, and the audit does not find its id, or the server gave that id to a later write too. The audit reads again after ' +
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
    return `Of ${pluralise(answered, 'answered write')}, ${pluralise(lost.length, 'was', 'were')} lost: ${formatList(parts)}.${describeReuse(lost)}`;
  },
  adviceFor({ history }) {
    if (lostWrites(history).some(({ fellTo }) => fellTo === 'power-loss')) return NOT_SYNCED;
    const pattern = lossPattern(history);
    if (!pattern) return lostWrites(history).some(({ write }) => !write.reused) ? WITH_NO_FAULT : ONE_ID_TWICE;
    const advice = pattern.keptFromBefore > 0 ? forNewestLost(pattern) : forAllLost(pattern);
    const auditSeesIds =
      history.all('audited')[0]?.controls?.some(({ result }) => result === 'listed') ||
      writesIn(history)?.some(({ timesStored }) => timesStored > 0);
    return auditSeesIds
      ? advice
      : {
          ...advice,
          cause: `${advice.cause} The audit found no id at all, so check too that it lists what {id} is stored in.`,
        };
  },
};

function describeReuse(lost: LazyList<LostWrite>): string {
  const reused = lost.filter(({ write }) => write.reused);
  return reused.first
    ? ` For ${formatNumber(reused.length)} of them, such as ${reused.first.write.serverId}, the server gave the same id to a later write, so a read finds only one of the two.`
    : '';
}

type Advice = Pick<Finding, 'cause' | 'fix'>;

/** A commit that follows its response, or a batch of them, is done within this time. */
const COMMIT_FOLLOWS_MS = 500;
const ANSWER_AFTER_COMMIT = 'Answer only after the commit.';
const REPLACE_FILES = 'Never rewrite a file in place: write a new one, fsync it, and rename it over the old.';

const WITH_NO_FAULT: Advice = {
  cause:
    'Either the worker drops writes by itself, or the audit lists only a part of what is stored, as a page does, or writes land later than audit.within.',
  fix: 'Make sure that the audit lists every record, and raise audit.within. If writes are still missing, answer only after the commit.',
};

const NOT_SYNCED: Advice = {
  cause: 'A power loss keeps only what was synced, and the response came before that.',
  fix: 'Sync a file before renaming it, and sync it and its folder before the answer. In SQLite, set synchronous=FULL.',
};

const ONE_ID_TWICE: Advice = {
  cause:
    'Two writes got one id, as when each replica counts for itself, or the next id is read before the last is stored.',
  fix: 'Have the database give out the ids, or use random ones.',
};

function forNewestLost({ oldestLeadMs, toService, toOrderlyExit, besideAnotherReplica }: LossPattern): Advice {
  const seen = 'Older writes were kept, and only the newest are gone.';
  if (toService)
    return {
      cause: `${seen} The service confirms a write before it is durable, or the worker answers without waiting for the service.`,
      fix: `Have the service sync each commit to disk. ${ANSWER_AFTER_COMMIT}`,
    };
  if (besideAnotherReplica)
    return {
      cause: `${seen} Another replica was running by then. Either the response is sent before the write is stored, or each replica keeps a copy of the data, and saves it over the other's.`,
      fix: `${ANSWER_AFTER_COMMIT} If only one process may use the store, as with a file that is read at the start, run one replica and deploy with strategy: recreate.`,
    };
  const fix = `${ANSWER_AFTER_COMMIT} Work that must follow the response belongs in a durable queue, written in the same transaction.`;
  return oldestLeadMs <= COMMIT_FOLLOWS_MS || toOrderlyExit
    ? { cause: `${seen} The response is sent before the write is stored.`, fix }
    : {
        cause: `${seen} Either writes are stored some time after their responses, or a file was cut short while it was being rewritten.`,
        fix: `${ANSWER_AFTER_COMMIT} ${REPLACE_FILES}`,
      };
}

function forAllLost({ oldestLeadMs, toOrderlyExit }: LossPattern): Advice {
  const candidates = [
    !toOrderlyExit && 'a file was left empty while it was being rewritten',
    'the data is only in memory',
    'a new start clears the store',
    oldestLeadMs <= COMMIT_FOLLOWS_MS
      ? 'the response is sent before the commit'
      : 'the data is saved only now and then',
  ].filter((each) => each !== false);
  return {
    cause: `No write from before the fault is left. Either ${candidates.join(', or ')}.`,
    fix: `Store each write durably before answering it.${toOrderlyExit ? '' : ` ${REPLACE_FILES} If a stop with no write under way keeps the data, the store is not only in memory.`}`,
  };
}
