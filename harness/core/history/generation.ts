/** Queries on one generation, shared by metrics, findings and timelines. */

import { cumsum } from 'd3-array';
import { firstFrom } from '../primitives/by-time.js';
import { memoise } from '../primitives/memoise.js';
import { lastOverlapping, type Span } from '../primitives/span.js';
import type { EventOf, Runtime, SignalReason } from './events.js';
import type { GenerationRecord, History } from './history.js';

export function signalFor(generation: GenerationRecord, reason: SignalReason): EventOf<'signalled'> | undefined {
  return generation.signalsFor?.[reason]?.[0];
}

/** The signal with which the supervisor asked the generation to stop. */
export function stopSignal(generation: GenerationRecord): EventOf<'signalled'> | undefined {
  return generation.stopping && signalFor(generation, generation.stopping.reason);
}

/** An exit this soon after a signal is taken to be caused by the signal. */
export const PROMPT_EXIT_MS = 250;

/** A `signal` fault's signal that came during the drain, just before the exit. */
export function fatalSecondSignal(generation: GenerationRecord): EventOf<'signalled'> | undefined {
  const stopMs = stopSignal(generation)?.atMs ?? Infinity;
  const exitMs = generation.exit?.atMs ?? Infinity;
  return firstFrom(generation.signalsFor?.signal ?? [], Math.max(stopMs, exitMs - PROMPT_EXIT_MS));
}

/** Whether the generation exited by itself before it served. */
export function failedToStart(generation: GenerationRecord): boolean {
  return generation.exit !== undefined && generation.upMs === undefined && generation.signals.length === 0;
}

export function restartDelayMs({ decided }: GenerationRecord): number {
  return decided?.decision === 'restart' ? decided.delayMs : 0;
}

export function describeExit({ code, signal }: Pick<EventOf<'exited'>, 'code' | 'signal'>): string {
  return signal === null ? `exited (code ${code})` : `died of ${signal}`;
}

/** The spans in which any process of the generation was frozen, in order and without overlap. */
export function frozenSpans({ signals, exit }: GenerationRecord): Span[] {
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

/** Each span has the frozen time before it, so that `frozenMs` takes two binary searches however many freezes there are. */
const indexedFreezes = memoise((generation: GenerationRecord) => {
  const spans = frozenSpans(generation);
  const totalsMs = cumsum(spans, ({ fromMs, toMs }) => toMs - fromMs);
  return spans.map((span, index) => ({ ...span, earlierMs: totalsMs[index - 1] ?? 0 }));
});

export function lastFreeze(generation: GenerationRecord, fromMs: number, toMs: number): Span | undefined {
  return generation.signalsFor && lastOverlapping(indexedFreezes(generation), fromMs, toMs);
}

/** How long the generation was frozen between these times. */
export function frozenMs(generation: GenerationRecord, fromMs: number, toMs: number): number {
  const totalUntil = (atMs: number): number => {
    const span = lastOverlapping(indexedFreezes(generation), -Infinity, atMs);
    return span ? span.earlierMs + Math.min(atMs, span.toMs) - span.fromMs : 0;
  };
  return totalUntil(toMs) - totalUntil(fromMs);
}

export const runtimeIn = ({ generations }: History): Runtime | undefined =>
  generations.find(({ runtime }) => runtime)?.runtime;

/** The stop signal came while the generation was frozen, so it met the requests that were waiting at the same moment. */
export function stoppedWhileFrozen(generation: GenerationRecord): boolean {
  const signalMs = stopSignal(generation)?.atMs;
  return signalMs !== undefined && lastFreeze(generation, signalMs, signalMs) !== undefined;
}

export const commandEnded = ({ code, signal }: Pick<EventOf<'exited'>, 'code' | 'signal'>): string =>
  `its command ended with ${signal ?? `code ${code}`}`;

/** When a generation that had been ready could not serve, up to `untilMs`. In order, and without overlap. */
export function unavailableSpans(generation: GenerationRecord, untilMs: number): Span[] {
  const { unready = [], withoutListener = [], upMs = Infinity } = generation;
  let coveredMs = upMs;
  return [...unready, ...withoutListener]
    .sort((a, b) => a.fromMs - b.fromMs)
    .flatMap((span) => {
      const [fromMs, toMs] = [Math.max(span.fromMs, coveredMs), Math.min(span.toMs, untilMs)];
      coveredMs = Math.max(coveredMs, toMs);
      return toMs > fromMs ? [{ fromMs, toMs }] : [];
    });
}

export const stoppedByProbeWhileStarting = ({ stopping, upMs = Infinity }: GenerationRecord): boolean =>
  stopping?.reason === 'liveness' && stopping.atMs < upMs;
