/** What the findings about a stop share: the losses that it caused, and the processes that it left. */

import type { EventOf, Moment, ProcessInfo } from '../../history/events.js';
import { between } from '../by-time.js';
import type { Ledger, Life } from '../ledger.js';
import { describeExit, stopSignal } from '../life.js';
import type { LongList } from '../long-list.js';
import type { FellTo, Loss } from '../losses.js';
import type { Request } from '../request-table.js';
import { listed, time } from '../wording.js';
import type { Evidence } from './rule.js';

/** A request that had waited this long was no last-moment arrival: a server that is keeping up has read it by then. */
export const SETTLED_IN_MS = 50;

export interface StopLoss extends Loss {
  readonly life: Life;
  readonly signal: EventOf<'signalled'>;
  /** How long before the stop signal it was written. Negative if after. */
  readonly leadMs: number;
}

export function isStream({ plan }: Evidence, { phase }: Request): boolean {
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

/** The last survey of that moment, up to `atMs`, that saw this generation. One of another replica says nothing of it. */
export function surveyOf(life: Life, ledger: Ledger, moment: Moment, atMs: number): EventOf<'surveyed'> | undefined {
  return between(ledger.all('surveyed'), life.stopping?.atMs ?? life.spawnedMs, atMs).findLast(
    (survey) => survey.moment === moment && survey.processes.some(({ generation }) => generation === life.generation),
  );
}

export const finalSurvey = (ledger: Ledger): EventOf<'surveyed'> | undefined =>
  ledger.all('surveyed').findLast(({ moment }) => moment === 'end');

export function nameProcesses(processes: readonly ProcessInfo[]): string {
  const named = processes.slice(0, 3).map(({ name, pid }) => `${name} (pid ${pid})`);
  return listed(processes.length > 3 ? [...named, `${processes.length - 3} more`] : named);
}

/** The descendants of generations that have exited, as the run ends. */
export function orphans({ ledger }: Evidence): ProcessInfo[] {
  const left = ledger.ending?.reason === 'complete' || ledger.lives.length > 1 ? finalSurvey(ledger)?.processes : [];
  return (left ?? []).filter(({ generation }) => ledger.lives[generation - 1]?.exit?.survivors);
}
