import type { EventOf } from '../../core/history/events.js';
import { lastFreeze, signalFor, stopSignal } from '../../core/history/generation.js';
import type { GenerationRecord, History } from '../../core/history/history.js';
import { memoise } from '../../core/primitives/memoise.js';
import { lastOutage } from '../../engine/services/outages.js';
import { attemptsIn, type ItemAttempt } from './attempts.js';
import { READ_WITHIN_MS } from './disruptions.js';

/** One worker's way from its stop signal to its exit. */
export interface Stop {
  readonly generation: GenerationRecord;
  readonly signal: EventOf<'signalled'>;
  readonly exit: EventOf<'exited'>;
  /** The SIGKILL at the end of the grace. */
  readonly kill?: EventOf<'signalled'>;
  /** The attempts that were open at the signal or began after it, on any replica. */
  readonly during: readonly ItemAttempt[];
  /** Those of them that never ended. */
  readonly cut: readonly ItemAttempt[];
}

/** The stops that say something of the worker: it was healthy, and no other fault came in the way. */
export const stopsIn = memoise((history: History): readonly Stop[] =>
  history.generations.flatMap((generation) => {
    const { exit, spawnedMs } = generation;
    const signal = stopSignal(generation);
    if (!signal || !exit || signal.reason === 'liveness' || signalFor(generation, 'kill')) return [];
    if (lastFreeze(generation, signal.atMs, exit.atMs) || lastOutage(history, signal.atMs, exit.atMs)) return [];
    const during = attemptsIn(history).filter(
      ({ startMs, end, takenOverMs }) =>
        startMs >= spawnedMs && startMs <= exit.atMs && (end?.atMs ?? takenOverMs ?? Infinity) > signal.atMs,
    );
    const cut = during.filter((attempt) => !attempt.end && !mayBeOfAnother(attempt, generation, history));
    return { generation, signal, exit, kill: signalFor(generation, 'grace'), during, cut };
  }),
);

/** The effects file does not say which worker has an item, so one that another worker may have dropped is not counted. */
function mayBeOfAnother(
  { startMs, takenOverMs = Infinity }: ItemAttempt,
  stopped: GenerationRecord,
  { generations }: History,
): boolean {
  return generations.some((other) => {
    const diedMs = stopSignal(other) ? -Infinity : (other.exit?.atMs ?? -Infinity);
    const wasDisrupted =
      (diedMs + READ_WITHIN_MS >= startMs && diedMs <= takenOverMs) || lastFreeze(other, startMs, takenOverMs);
    return other !== stopped && other.spawnedMs <= startMs && wasDisrupted;
  });
}

export const begunAfterSignal = ({ during, signal }: Stop): ItemAttempt[] =>
  during.filter(({ startMs }) => startMs > signal.atMs + READ_WITHIN_MS);

/** The items that the worker had at the signal, and still had when the grace ended. */
export const outlastingGrace = (stop: Stop): ItemAttempt[] =>
  stop.kill ? stop.cut.filter(({ startMs }) => startMs <= stop.signal.atMs + READ_WITHIN_MS) : [];
