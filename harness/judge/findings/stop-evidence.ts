/** What the findings about a stop share: the losses that it caused, and what it was waiting for when it dragged on. */

import type { EventOf, Moment, ProcessInfo } from '../../history/events.js';
import { highest } from '../figures.js';
import type { Ledger, Life } from '../ledger.js';
import { describeExit, signalFor, stopSignal } from '../life.js';
import type { LongList } from '../long-list.js';
import type { FellTo, Loss } from '../losses.js';
import type { Request } from '../request-table.js';
import { listed, time } from '../wording.js';
import type { Evidence } from './rule.js';

/** A request that had waited this long was no last-moment arrival: a server that is keeping up has read it by then. */
export const SETTLED_IN_MS = 50;
/** With its work done, a process that is on its way out is gone within this. */
const EXIT_TAKES_MS = 100;
/** Servers that poll for their last connection do so about once a second. */
const EXIT_AFTER_RELEASE_MS = 1200;
/** Letting go sooner than this proves nothing: the worker might have been about to exit in any case. */
const LEAST_HOLD_MS = 1000;

export interface StopLoss extends Loss {
  readonly life: Life;
  readonly signal: EventOf<'signalled'>;
  /** How long before the stop signal it was written. Negative if after. */
  readonly leadMs: number;
}

function isStream({ plan }: Evidence, { phase }: Request): boolean {
  return plan.load[phase]?.request.stream !== undefined;
}

export const wasCut = ({ request: { cause } }: Loss): boolean => cause === 'closed' || cause === 'reset';

/** Streams are left out, since one must end somehow, and follow-ups have a finding of their own. */
export function lostAtStop(evidence: Evidence, event: FellTo = 'stop'): LongList<StopLoss> {
  const asStopLoss = (loss: Loss): StopLoss | undefined => {
    const { life, request } = loss;
    const signal = life && stopSignal(life);
    if (!signal || isStream(evidence, request) || request.follows !== undefined) return undefined;
    return { ...loss, life, signal, leadMs: signal.atMs - (request.writtenMs ?? request.sentMs) };
  };
  return evidence.losses
    .to(event)
    .map(asStopLoss)
    .filter((loss) => loss !== undefined);
}

/** "exited (code 0) 9 ms after SIGTERM". */
export function describeStop({ life: { exit }, signal }: Pick<StopLoss, 'life' | 'signal'>): string {
  if (!exit) return `got ${signal.signal}`;
  const after = time(exit.atMs - signal.atMs);
  return exit.signal === signal.signal
    ? `died of ${signal.signal} after ${after}`
    : `${describeExit(exit)} ${after} after ${signal.signal}`;
}

/** Given a generation, only a survey that saw it counts: one of another replica says nothing of it. */
export function surveyBefore(
  ledger: Ledger,
  moment: Moment,
  atMs: number,
  of?: number,
): EventOf<'surveyed'> | undefined {
  return ledger
    .all('surveyed')
    .findLast(
      (survey) =>
        survey.moment === moment &&
        survey.atMs <= atMs &&
        (of === undefined || survey.processes.some(({ generation }) => generation === of)),
    );
}

export function nameProcesses(processes: readonly ProcessInfo[]): string {
  const named = processes.slice(0, 3).map(({ name, pid }) => `${name} (pid ${pid})`);
  return listed(processes.length > 3 ? [...named, `${processes.length - 3} more`] : named);
}

/** A stop that went on after the last ordinary request had ended. */
export interface StalledStop {
  readonly life: Life;
  readonly idleConnections: number;
  readonly streams: number;
  /** The processes of its generation that still listened when it was killed. */
  readonly listeners: readonly ProcessInfo[];
  /** How long it stalled and how that ended, as the end of a sentence about the worker. */
  readonly story: string;
}

export function stalledStops(evidence: Evidence): StalledStop[] {
  const { ledger } = evidence;
  return ledger.lives
    .filter(({ stopping }) => stopping)
    .flatMap((life): StalledStop[] => {
      const signal = stopSignal(life);
      const overdue = ledger.all('overdue').find(({ generation }) => generation === life.generation);
      if (!signal || !(life.exit ?? overdue) || signal.reason === 'liveness') return [];
      const exitMs = life.exit?.atMs ?? ledger.endMs;
      const kill = signalFor(life, 'grace') ?? overdue;
      const release = ledger.all('released').find(({ atMs }) => atMs >= signal.atMs && atMs <= exitMs);
      const endMs = (kill ?? release)?.atMs;
      if (endMs === undefined) return [];

      const met = ledger.requests.filter(
        ({ writtenMs = Infinity, replica }) =>
          replica === life.replica && writtenMs >= life.spawnedMs && writtenMs <= endMs,
      );
      const lastEndMs =
        highest(met.filter((request) => !isStream(evidence, request)).map(({ endedMs }) => endedMs)) ?? 0;
      const stalledMs = endMs - Math.max(signal.atMs, lastEndMs);
      const stayed = `stayed up for ${time(stalledMs)} with no request to finish`;

      if (kill) {
        const { idleConnections = 0, processes = [] } = surveyBefore(ledger, 'deadline', exitMs, life.generation) ?? {};
        const streams = met.filter((request) => isStream(evidence, request) && request.endedMs >= endMs).length;
        const listeners = processes.filter(({ listening, generation }) => listening && generation === life.generation);
        const story = `${stayed}, and was ${overdue ? 'still there' : 'killed'} ${time(endMs - signal.atMs)} after ${signal.signal}`;
        return stalledMs >= EXIT_TAKES_MS ? [{ life, idleConnections, streams, listeners, story }] : [];
      }
      if (!release || release.idleConnections + release.streams === 0) return [];
      const story = `${stayed} after ${signal.signal}, and exited ${time(exitMs - endMs)} after the client let go`;
      return stalledMs >= LEAST_HOLD_MS && exitMs - endMs <= EXIT_AFTER_RELEASE_MS
        ? [{ ...release, life, listeners: [], story }]
        : [];
    });
}

/** The descendants of generations that have exited, as the run ends. */
export function orphans({ ledger }: Evidence): ProcessInfo[] {
  const left =
    ledger.ending?.reason === 'complete' || ledger.lives.length > 1
      ? surveyBefore(ledger, 'end', Infinity)?.processes
      : [];
  return (left ?? []).filter(({ generation }) => ledger.lives[generation - 1]?.exit?.survivors);
}
