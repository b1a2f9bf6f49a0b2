/** Questions about one generation that metrics, findings and pictures all ask. */
import type { EventOf, SignalReason } from '../history/events.js';
import { firstFrom } from './by-time.js';
import type { Life } from './ledger.js';

export function signalFor(life: Life, reason: SignalReason): EventOf<'signalled'> | undefined {
  return life.signalsFor?.[reason]?.[0];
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
  return firstFrom(life.signalsFor?.signal ?? [], Math.max(stopMs, exitMs - PROMPT_EXIT_MS));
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

/** The stretches in which any of its processes was frozen, in order and without overlap. */
export function frozenSpans({ signals, exit }: Life): Span[] {
  const exitMs = exit?.atMs ?? Infinity;
  const spans: Span[] = [];
  const frozenPids = new Set<number>();
  let fromMs = 0;
  for (const { signal, pids, atMs } of signals) {
    if (signal === 'SIGSTOP') {
      if (frozenPids.size === 0) fromMs = atMs;
      for (const pid of pids) frozenPids.add(pid);
    } else if ((signal === 'SIGCONT' || signal === 'SIGKILL') && frozenPids.size > 0) {
      for (const pid of pids) frozenPids.delete(pid);
      if (frozenPids.size === 0) spans.push({ fromMs, toMs: Math.min(atMs, exitMs) });
    }
  }
  return frozenPids.size > 0 ? [...spans, { fromMs, toMs: exitMs }] : spans;
}
