/** The worker's states, signals and exits over time. */

import {
  describeExit,
  frozenSpans,
  restartDelayMs,
  stopSignal,
  unavailableSpans,
} from '../../core/history/generation.js';
import type { History } from '../../core/history/history.js';
import type { Span } from '../../core/primitives/span.js';
import { firedType } from '../../engine/faults/registry.js';

export type WorkerState = 'starting' | 'ready' | 'unready' | 'draining' | 'frozen' | 'orphaned' | 'waiting' | 'outage';

export interface StateSpan extends Span {
  readonly state: WorkerState;
  readonly generation: number;
  readonly replica: number;
}

export interface Mark {
  readonly atMs: number;
  readonly generation: number;
  readonly replica: number;
  readonly kind: 'signal' | 'fault' | 'clean-exit' | 'death';
  readonly label: string;
}

/** Where spans overlap, the later one is on top. */
export function stateSpans(history: History, endMs = history.endMs): StateSpan[] {
  const outages = history.all('outage').flatMap(({ atMs, forMs }): StateSpan[] => {
    const generation = history.generationAt(atMs)?.number;
    return generation
      ? [{ state: 'outage', generation, replica: 1, fromMs: atMs, toMs: Math.min(atMs + forMs, history.endMs) }]
      : [];
  });
  return [...generationSpans(history, endMs), ...outages];
}

function generationSpans({ generations }: History, endMs: number): StateSpan[] {
  return generations.flatMap((generation) => {
    const exitMs = generation.exit?.atMs ?? endMs;
    const stopMs = stopSignal(generation)?.atMs ?? exitMs;
    const upMs = Math.min(generation.upMs ?? Infinity, stopMs);
    const span = (state: WorkerState, fromMs: number, toMs: number): StateSpan => {
      return { state, generation: generation.number, replica: generation.replica, fromMs, toMs: Math.min(toMs, endMs) };
    };
    return [
      span('orphaned', exitMs, generation.exit?.survivors ? (generation.goneMs ?? endMs) : exitMs),
      span('starting', generation.spawnedMs, upMs),
      span('ready', upMs, stopMs),
      ...unavailableSpans(generation, stopMs).map(({ fromMs, toMs }) => span('unready', fromMs, toMs)),
      span('draining', stopMs, exitMs),
      ...frozenSpans(generation).map(({ fromMs, toMs }) => span('frozen', fromMs, toMs)),
      span('waiting', exitMs, exitMs + restartDelayMs(generation)),
    ].filter(({ fromMs, toMs }) => toMs > fromMs);
  });
}

/** In order of time. */
export function marks(history: History): Mark[] {
  const commands = history
    .all('fault-fired')
    .filter((fault) => !firedType(fault).signalReason || firedType(fault).replacesReplicas);
  const faults = commands.map(({ atMs, do: label }): Mark => {
    const generation = history.generationAt(atMs)?.number ?? 0;
    return { atMs, generation, replica: 1, kind: 'fault', label };
  });
  return [...faults, ...generationMarks(history)].sort((a, b) => a.atMs - b.atMs);
}

function generationMarks({ generations }: History): Mark[] {
  return generations.flatMap(({ number: generation, replica, signals, exit }) => {
    const sent = signals.map(
      ({ atMs, signal }): Mark => ({ atMs, generation, replica, kind: 'signal', label: signal }),
    );
    const kind = exit?.code === 0 ? 'clean-exit' : 'death';
    return exit ? [...sent, { atMs: exit.atMs, generation, replica, kind, label: describeExit(exit) }] : sent;
  });
}

export interface ServiceStates {
  readonly name: string;
  readonly spans: readonly StateSpan[];
  readonly marks: readonly Mark[];
}

export function serviceStates({ services, endMs }: History): ServiceStates[] {
  return [...services].map(([name, history]) => ({ name, spans: stateSpans(history, endMs), marks: marks(history) }));
}
