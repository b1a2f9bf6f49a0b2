/** What each stop did, worked out once. Rules read this record. */

import type { EventOf, ProcessInfo } from '../../../../core/history/events.js';
import { describeExit, signalFor, stopSignal } from '../../../../core/history/generation.js';
import type { GenerationRecord } from '../../../../core/history/history.js';
import { between } from '../../../../core/primitives/by-time.js';
import { formatDuration } from '../../../../core/primitives/format.js';
import { memoise } from '../../../../core/primitives/memoise.js';
import type { Signal } from '../../../../core/primitives/signals.js';
import { tally } from '../../../../core/primitives/statistics.js';
import type { Margin } from '../../../../judge/waiting.js';
import type { Evidence } from '../../../shared/process/evidence.js';
import { type Stall, stallsOf } from './stall.js';
import { stopLosses } from './stop-losses.js';
import { surveyOf } from './stop-surveys.js';

/** The supervisor's stop of one generation. */
export interface Stop {
  readonly generation: GenerationRecord;
  readonly signal: EventOf<'signalled'>;
  readonly wasReady: boolean;
  /** The worker's processes at the signal. */
  readonly processes: readonly ProcessInfo[];
  /** The requests with which supervisor.stop.watch followed it. */
  readonly probes: readonly EventOf<'stop-probed'>[];
  /** The SIGKILL at the end of the grace. */
  readonly kill: EventOf<'signalled'> | undefined;
  /** The exit, if it came with no such kill. */
  readonly ownExit: EventOf<'exited'> | undefined;
  /** The stop closed or reset a request, at whatever stage. */
  readonly cutRequests: boolean;
  /** The stop lost a request that the worker had taken. */
  readonly lostWork: boolean;
  /** How many requests were lost as the main process's descendants were killed with it. */
  readonly lostWithTree: number;
  readonly stall: Stall | undefined;
}

export type StalledStop = Stop & { readonly stall: Stall };

export const stopsIn = memoise((evidence: Evidence): readonly Stop[] => {
  const { history } = evidence;
  const { all, cut, taken, withTree } = stopLosses(evidence);
  const begun = all.filter(({ stage }) => stage === 'read' || stage === 'responding');
  const [cutBy, takenBy, begunBy, withTreeBy] = [cut, taken, begun, withTree].map((losses) =>
    tally(losses.map(({ generation }) => generation.number)),
  );
  const stops = history.generations.flatMap((generation) => {
    const { number, stopping, exit, readyMs = Infinity } = generation;
    const [signal, kill] = [stopSignal(generation), signalFor(generation, 'grace')];
    if (!stopping || !signal) return [];
    const probes = between(history.all('stop-probed'), stopping.atMs, exit?.atMs ?? Infinity);
    return {
      generation,
      signal,
      wasReady: signal.atMs >= readyMs,
      processes: surveyOf(generation, history, 'signal', signal.atMs)?.processes ?? [],
      probes: probes.filter((probe) => probe.generation === number),
      kill,
      ownExit: kill ? undefined : exit,
      cutRequests: Boolean(cutBy?.has(number)),
      lostWork: Boolean(takenBy?.has(number) || begunBy?.has(number)),
      lostWithTree: withTreeBy?.get(number) ?? 0,
    };
  });
  const stalls = stallsOf(stops, evidence);
  return stops.map((stop) => ({ ...stop, stall: stalls.get(stop.generation) }));
});

/** With `causes`, only the stops that one of these held up. */
export const stalledStops = (evidence: Evidence, ...causes: readonly Stall['heldBy'][]): StalledStop[] =>
  stopsIn(evidence).filter(
    (stop): stop is StalledStop =>
      stop.stall !== undefined && (causes.length === 0 || causes.includes(stop.stall.heldBy)),
  );

/** For the rules that rest on a stalled stop. */
export const marginOfStall = (evidence: Evidence): Margin | undefined => stalledStops(evidence)[0]?.stall.margin;

/** "exited (code 0) 9 ms after SIGTERM". */
export function describeStop({ generation: { exit }, signal }: Pick<Stop, 'generation' | 'signal'>): string {
  if (!exit) return `got ${signal.signal}`;
  const after = formatDuration(exit.atMs - signal.atMs);
  return exit.signal === signal.signal
    ? `died of ${signal.signal} after ${after}`
    : `${describeExit(exit)} ${after} after ${signal.signal}`;
}

/** Shells and the JVM report a signal as 128 plus its number. These are the numbers on Linux. */
const NUMBERS: Partial<Record<Signal, number>> = {
  SIGHUP: 1,
  SIGINT: 2,
  SIGQUIT: 3,
  SIGUSR1: 10,
  SIGUSR2: 12,
  SIGTERM: 15,
};

/** Dying of the stop signal itself is no failure. */
export function endedInFailure(
  { generation: { exit }, signal: { signal } }: Pick<Stop, 'generation' | 'signal'>,
  { plan }: Evidence,
): boolean {
  const clean = ['0', signal, `${128 + (NUMBERS[signal] ?? -128)}`, ...plan.supervisor.restart.cleanExits];
  return exit !== undefined && !clean.includes(`${exit.signal ?? exit.code}`);
}
