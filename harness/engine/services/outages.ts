/** When a fault kept a service from its work. */

import { bisector } from 'd3-array';
import { type EventOf, TIME_STEP_MS } from '../../core/history/events.js';
import { frozenSpans, stopSignal } from '../../core/history/generation.js';
import type { GenerationRecord, History } from '../../core/history/history.js';
import { between } from '../../core/primitives/by-time.js';
import { memoise } from '../../core/primitives/memoise.js';
import { lastOverlapping, type Span } from '../../core/primitives/span.js';
import type { FellTo } from '../../judge/loss-group.js';

/** An outage lasts until the service is ready again, or for ever. */
export interface Outage extends Span {
  readonly service: string;
  readonly fellTo: Extract<FellTo, `service-${'stop' | 'kill' | 'freeze' | 'signal' | 'cut' | 'stall'}`>;
  /** The service's main process ended. */
  readonly exited?: true;
}

/** How long a signal that the service survives is taken to trouble it. */
const SURVIVED_MS = 1000;

/** For each service that had any, in order of time. */
const outagesByService = memoise((history: History): readonly (readonly Outage[])[] =>
  [...history.services]
    .map(([service, { generations }]) => {
      const ready = generations.filter(({ readyMs }) => readyMs !== undefined);
      const commands = commandsOn(service, history);
      return generations
        .flatMap((generation) => outagesOf(service, generation, ready, commands))
        .concat(ofConnections(service, history))
        .sort((a, b) => a.fromMs - b.fromMs);
    })
    .filter(({ length }) => length > 0),
);

export const outagesIn = (history: History): Outage[] =>
  outagesByService(history)
    .flat()
    .sort((a, b) => a.fromMs - b.fromMs);

/** The latest outage to begin among those that overlap these times. */
export function lastOutage(history: History, fromMs: number, toMs: number): Outage | undefined {
  const overlapping = outagesByService(history).flatMap((outages) => lastOverlapping(outages, fromMs, toMs) ?? []);
  return overlapping.sort((a, b) => a.fromMs - b.fromMs).at(-1);
}

function ofConnections(name: string, history: History): Outage[] {
  const cuts = history.all('connections-cut').map(({ service, atMs, forMs = TIME_STEP_MS }) => ({
    service,
    fellTo: 'service-cut' as const,
    fromMs: atMs,
    toMs: atMs + forMs,
  }));
  const stalls = history.all('stall-began').map(({ service, atMs, forMs }) => ({
    service,
    fellTo: 'service-stall' as const,
    fromMs: atMs,
    toMs: atMs + forMs,
  }));
  return [...cuts, ...stalls].filter(({ service }) => service === name);
}

const commandsOn = (service: string, history: History): EventOf<'fault-fired'>[] =>
  history.all('fault-fired').filter((fault) => fault.do === 'run' && fault.service === service);

const byNumber = bisector(({ number }: GenerationRecord) => number);

function outagesOf(
  service: string,
  generation: GenerationRecord,
  ready: readonly GenerationRecord[],
  commands: readonly EventOf<'fault-fired'>[],
): Outage[] {
  const sent = generation.signals.filter(({ reason }) => reason === 'kill' || reason === 'signal');
  const causeOf = ({ reason }: EventOf<'signalled'>): Outage['fellTo'] =>
    reason === 'kill' ? 'service-kill' : reason === 'signal' ? 'service-signal' : 'service-stop';
  const { exit, spawnedMs } = generation;
  // What came last before the exit has caused it.
  const command = exit && between(commands, sent.at(-1)?.atMs ?? spawnedMs, exit.atMs).at(-1);
  const fatal = stopSignal(generation) ?? (exit && !command ? sent.at(-1) : undefined);
  const downMs = (fatal ?? command ?? exit)?.atMs;
  const backMs = ready[byNumber.right(ready, generation.number)]?.readyMs ?? Infinity;
  const before = ({ fromMs }: Span): boolean => fromMs < (downMs ?? Infinity);
  const whileUp: Outage[] = [
    ...frozenSpans(generation).map((span) => ({ ...span, service, fellTo: 'service-freeze' as const })),
    ...sent.map((signal) => ({
      service,
      fellTo: causeOf(signal),
      fromMs: signal.atMs,
      toMs: signal.atMs + SURVIVED_MS,
    })),
  ].filter(before);
  if (downMs === undefined) return whileUp;
  return [
    ...whileUp,
    { service, fellTo: fatal ? causeOf(fatal) : 'service-stop', fromMs: downMs, toMs: backMs, exited: true },
  ];
}
