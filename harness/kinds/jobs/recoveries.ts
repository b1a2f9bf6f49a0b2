import type { History } from '../../core/history/history.js';
import { mapDefined } from '../../core/primitives/amounts.js';
import { type Conduct, type Recovery, recoveriesIn } from '../shared/process/services/recovery.js';
import { attemptSpans, longestBesideMs } from './attempt-spans.js';

/** The worker has recovered when it first starts an item that it then does, with the service back. */
export const itemRecoveries = (history: History): Recovery[] =>
  recoveriesIn(history, ({ fromMs, toMs }, nextMs) => {
    const since = attemptSpans(history).filter((attempt) => attempt.toMs > fromMs && attempt.fromMs < nextMs);
    const during = since.filter((attempt) => attempt.fromMs < toMs);
    const halfMs = (toMs - fromMs) / 2;
    const usualMs = longestBesideMs(history, fromMs, toMs);
    const next = since.find((attempt) => attempt.fromMs >= toMs && attempt.end === 'done');
    const held = during.filter((attempt) => attempt.toMs >= toMs && attempt.toMs - attempt.fromMs > usualMs + halfMs);

    const conductOf = (): Conduct => {
      if (since.some(({ end }) => end === 'failed')) return during[0] ? 'failed' : 'failed-after';
      if (held[0]) return 'waited';
      const wentOn = during.some((attempt) => attempt.fromMs > fromMs + halfMs && attempt.end === 'done');
      if (wentOn) return 'unaffected';
      // With no item under way or to come, nothing shows whether the worker would have taken one.
      return since.length > during.length || history.all('new-worker-began')[0] ? 'waited' : 'idle';
    };
    const resumedMs = next?.fromMs ?? held.find(({ end }) => end === 'done')?.toMs;
    return { conduct: conductOf(), tookMs: mapDefined(resumedMs, (atMs) => atMs - toMs) };
  });
