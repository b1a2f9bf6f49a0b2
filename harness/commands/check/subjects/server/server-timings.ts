import { greatest, groups } from 'd3-array';
import type { History } from '../../../../core/history/history.js';
import type { Request } from '../../../../core/history/request-table.js';
import { highest } from '../../../../core/primitives/statistics.js';
import type { ServiceTimings } from '../shared/services/service-work.js';

/** A route that is faster than this has answered before a signal can be aimed at it. */
const SHORTEST_CATCHABLE_MS = 50;
/** A first burst that is slower than a later one by less than this is not worth waiting out. */
const NOTABLY_COLD_MS = 100;

/** As `firstStart.killAfter` has it. */
export type KillMoment = { readonly changes: number } | { readonly exchanges: number };

/** What the drills so far have shown of the server, from which the later ones are timed. */
export interface ServerTimings extends ServiceTimings {
  /** From the spawn until the server listens. */
  readonly listenMs: number;
  /** From readiness until the server answers at its usual speed. */
  readonly warmMs: number;
  /** Of a flow: the slowest step, if a signal can catch it at work. The times below are then its own. */
  readonly step?: string;
  /** One request. */
  readonly workMs: number;
  /** A whole burst, which takes longer if the server works on fewer at once. */
  readonly burstMs: number;
  /**
   * How the signal meets a request. On a route too fast to be caught at work, the client keeps requests half sent. If the
   * server closes those, the client holds uploads open. If it answers those early, it is frozen while at work.
   */
  readonly aim: 'at-work' | 'half-sent' | 'upload' | 'frozen';
  /** A drill's load waits until the route has answered. */
  readonly warmsUp?: boolean;
  /** The machine is busy, so the signal follows the reading of the requests at once, with no wait to aim it. */
  readonly byEvents?: boolean;
  /** The signal waits until the requests have been at work for too long to pass for late arrivals. */
  readonly awaitsSettling?: true;
  /** Idle connections or streams are known to hold the server up, so the client keeps them for the whole grace. */
  readonly awaitsGrace?: true;
  /** The control goes on for three seconds, to see whether failures pass. */
  readonly watchesLonger?: true;
  /** Slow readers wait for longer, since the server may need that time to make their responses. */
  readonly stallsLonger?: true;
  /** The server exited under sustained load, so the requests that fail there are no mere overload. */
  readonly exitsUnderLoad?: true;
  /** The most telling changes to files in the control's start. */
  readonly fileMoments?: readonly KillMoment[];
  /** The moments that crash-at-start has yet to try, from this run's on. */
  readonly kills?: readonly KillMoment[];
  /** The plain stop, once it has been seen. */
  readonly stopMs: number;
  /** The server never exits by itself, so waiting out the grace again would show nothing new. */
  readonly neverExits: boolean;
}

/** For drills that are checked or saved without a control run to go by. */
export const ASSUMED_TIMINGS: ServerTimings = {
  startMs: 1000,
  listenMs: 1000,
  warmMs: 0,
  workMs: 300,
  burstMs: 300,
  aim: 'at-work',
  stopMs: 300,
  neverExits: false,
};

export function timingsOf(control: History, byEvents: boolean): ServerTimings {
  const answered = [...control.requests.filter(({ outcome }) => outcome === 'answered')];
  const inPhase = (phase: number): Request[] => answered.filter((request) => request.phase === phase);
  const latenciesMs = (requests: readonly Request[]): number[] =>
    requests.map(({ sentMs, endedMs }) => endedMs - sentMs);
  const byStep = groups(inPhase(control.all('phase-began').length - 1), ({ route }) => route);
  const [step, later = []] = greatest(byStep, ([, requests]) => Math.min(...latenciesMs(requests))) ?? [];
  const laterMs = latenciesMs(later);
  const { spawnedMs = 0, readyMs, listeningMs } = control.generations[0] ?? {};
  if (readyMs === undefined || laterMs.length === 0) return ASSUMED_TIMINGS;

  const [workMs, burstMs] = [Math.min(...laterMs), Math.max(...laterMs)];
  const firstAnswerMs = Math.min(...answered.map(({ sentMs }) => sentMs));
  const coldMs =
    answered.length < control.requests.length
      ? firstAnswerMs - readyMs
      : (highest(latenciesMs(inPhase(0))) ?? 0) - burstMs;
  const warmMs = coldMs < NOTABLY_COLD_MS ? 0 : coldMs * 1.25;
  return {
    startMs: readyMs - spawnedMs,
    listenMs: (listeningMs ?? readyMs) - spawnedMs,
    warmMs,
    step: workMs < SHORTEST_CATCHABLE_MS ? undefined : step,
    workMs,
    burstMs,
    aim: workMs < SHORTEST_CATCHABLE_MS ? 'half-sent' : 'at-work',
    // Where that costs no time and stores nothing, only the control is left to meet a server that is ready too early.
    warmsUp:
      answered.length < control.requests.length ||
      (workMs < SHORTEST_CATCHABLE_MS && answered.every(({ write }) => write === undefined)),
    byEvents,
    stopMs: burstMs,
    neverExits: false,
  };
}
