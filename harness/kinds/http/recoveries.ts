import type { History } from '../../core/history/history.js';
import type { Request } from '../../core/history/request-table.js';
import { mapDefined } from '../../core/primitives/amounts.js';
import { highest, lowest, percentile } from '../../core/primitives/statistics.js';
import { type Conduct, type Recovery, recoveriesIn } from '../shared/process/services/recovery.js';

const latencyMs = ({ sentMs, endedMs }: Request): number => endedMs - sentMs;

/** The worker has recovered at the first answer that follows both the service's return and the last failure. */
export const requestRecoveries = (history: History): Recovery[] =>
  recoveriesIn(history, ({ fromMs, toMs }, nextMs) => {
    const since = history.requests.filter(({ sentMs, endedMs }) => endedMs > fromMs && sentMs < nextMs);
    const during = since.filter(({ sentMs }) => sentMs < toMs);
    const before = history.requests.filter(({ outcome, endedMs }) => outcome === 'answered' && endedMs <= fromMs);
    const usualMs = percentile(before.map(latencyMs), 0.5) ?? lowest(since.map(latencyMs)) ?? 0;
    const lastFailureMs = highest(since.filter(({ outcome }) => outcome !== 'answered').map(({ sentMs }) => sentMs));

    const conductOf = (): Conduct => {
      if (during.some(({ outcome }) => outcome !== 'answered')) return 'failed';
      if (lastFailureMs !== null) return during.first ? 'failed' : 'failed-after';
      if (during.some((request) => request.endedMs >= toMs && latencyMs(request) > usualMs + (toMs - fromMs) / 2))
        return 'waited';
      return during.some(({ sentMs, endedMs }) => sentMs > fromMs && endedMs < toMs) ? 'unaffected' : 'idle';
    };
    const answeredMs = lowest(
      since
        .filter(({ sentMs, endedMs }) => sentMs > (lastFailureMs ?? -Infinity) && endedMs >= toMs)
        .map(({ endedMs }) => endedMs),
    );
    const probed = history.all('recovery-probed').find(({ result, sentMs }) => result === 'ok' && sentMs < nextMs);
    return { conduct: conductOf(), tookMs: mapDefined(answeredMs ?? probed?.atMs, (atMs) => atMs - toMs) };
  });
