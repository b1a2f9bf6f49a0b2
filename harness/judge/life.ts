/** Questions about one generation that metrics, findings and pictures all ask. */
import type { EventOf, SignalReason } from '../history/events.js';
import type { Life } from './ledger.js';

export function signalFor(life: Life, reason: SignalReason): EventOf<'signalled'> | undefined {
  return life.signals.find((signal) => signal.reason === reason);
}

/** The signal that asked it to stop. */
export function stopSignal(life: Life): EventOf<'signalled'> | undefined {
  return life.stopping && signalFor(life, life.stopping.reason);
}

/** An exit this soon after a signal is taken to be its doing. */
const PROMPT_EXIT_MS = 250;

/** A signal that came while it was draining, and that it exited on. */
export function fatalSecondSignal(life: Life): EventOf<'signalled'> | undefined {
  const stopMs = stopSignal(life)?.atMs ?? Infinity;
  const exitMs = life.exit?.atMs ?? Infinity;
  return life.signals.find(
    ({ reason, atMs }) => reason === 'signal' && atMs >= stopMs && exitMs - atMs <= PROMPT_EXIT_MS,
  );
}

/** It exited by itself before it ever served. */
export function failedToStart(life: Life): boolean {
  return life.exit !== undefined && life.upMs === undefined && life.signals.length === 0;
}

export function restartDelayMs({ decided }: Life): number {
  return decided?.decision === 'restart' ? decided.delayMs : 0;
}

export function describeExit({ code, signal }: Pick<EventOf<'exited'>, 'code' | 'signal'>): string {
  return signal === null ? `exited (code ${code})` : `died of ${signal}`;
}

export interface Span {
  readonly fromMs: number;
  readonly toMs: number;
}

export function frozenSpans({ signals, exit }: Life): Span[] {
  return signals.flatMap(({ signal, atMs }) => {
    if (signal !== 'SIGSTOP') return [];
    const thaw = signals.find((other) => other.signal === 'SIGCONT' && other.atMs >= atMs);
    return [{ fromMs: atMs, toMs: Math.min(thaw?.atMs ?? Infinity, exit?.atMs ?? Infinity) }];
  });
}
