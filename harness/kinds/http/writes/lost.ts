/** The confirmed writes that were not stored, each with the first event after its answer that could have taken it. */

import { bisectLeft } from 'd3-array';
import type { SignalReason } from '../../../core/history/events.js';
import { PROMPT_EXIT_MS, signalFor } from '../../../core/history/generation.js';
import type { History } from '../../../core/history/history.js';
import type { Request } from '../../../core/history/request-table.js';
import { mapDefined } from '../../../core/primitives/amounts.js';
import { firstFrom } from '../../../core/primitives/by-time.js';
import { LazyList } from '../../../core/primitives/lazy-list.js';
import { memoise } from '../../../core/primitives/memoise.js';
import type { Write } from '../../../engine/audit/writes.js';
import { writesIn } from '../../../engine/audit/writes.js';
import { lastOutage, outagesIn } from '../../../engine/services/outages.js';
import type { Blame, FellTo } from '../../../judge/loss-group.js';
import { exitedByItself } from '../../shared/process/fell-to.js';

export interface LostWrite extends Blame {
  readonly write: Write;
  /** When that event began. Absent if none came. */
  readonly fellAtMs?: number;
}

/** An event is not blamed for a write if one that was answered this much later, and still before the event, was kept. */
const REORDERING_MS = 1000;

const BY_SIGNAL: readonly (readonly [SignalReason, FellTo])[] = [
  ['memory', 'memory-kill'],
  ['power-loss', 'power-loss'],
  ['kill', 'kill'],
  ['grace', 'grace-kill'],
  ['liveness', 'hang'],
  ['stop', 'stop'],
  ['replace', 'stop'],
  ['signal', 'signal'],
];

export const lostWrites = memoise((history: History): LazyList<LostWrite> => {
  const writes = writesIn(history) ?? LazyList.of<Write>([]);
  const lost = writes.filter(({ outcome }) => outcome === 'lost');
  const kept = lost.length > 0 ? writes.filter(({ outcome }) => outcome === 'kept') : LazyList.of<Write>([]);
  const keptMs = Float64Array.from(kept.map(({ request }) => request.endedMs)).sort();
  const outages = outagesIn(history).map((outage) => ({ ...outage, atMs: outage.fromMs }));
  const lostMs = Float64Array.from(lost.map(({ request }) => request.endedMs)).sort();
  const crashes = outages.filter(({ exited }) => exited);
  const commands = history.all('fault-fired').filter((fault) => fault.do === 'run');

  return lost.map((write) => {
    const { sentMs, endedMs } = write.request;
    const underWay = lastOutage(history, sentMs, endedMs);
    const [first] = [
      underWay && { ...underWay, atMs: underWay.fromMs },
      firstFrom(outages, endedMs),
      mapDefined(firstFrom(commands, sentMs), ({ atMs }) => ({ atMs, fellTo: 'run' as const })),
      ...eventsOfWorker(write.request, history),
    ]
      .flatMap<Blame & { readonly atMs: number }>((event) => event ?? [])
      .sort((a, b) => a.atMs - b.atMs);
    const nextKeptMs = keptMs[bisectLeft(keptMs, endedMs + REORDERING_MS)] ?? Infinity;
    if (!first || nextKeptMs < first.atMs) return { write, fellTo: 'none' };
    // A service that kept nothing from after that event either explains both losses by itself.
    const crash = firstFrom(crashes, first.atMs);
    const lostSince = (lostMs[bisectLeft(lostMs, first.atMs + PROMPT_EXIT_MS)] ?? Infinity) < (crash?.atMs ?? 0);
    const blamed = crash && lostSince && (keptMs[bisectLeft(keptMs, endedMs)] ?? Infinity) > crash.atMs ? crash : first;
    return { write, fellTo: blamed.fellTo, service: blamed.service, fellAtMs: blamed.atMs };
  });
});

/** The end of the generation that answered, and a signal that may have ended one of its children. */
function eventsOfWorker(request: Request, history: History): (Blame & { readonly atMs: number })[] {
  const generation = history.generationOf(request);
  if (!generation) return [];
  const survived = (['kill', 'signal'] as const).flatMap((reason) => {
    const signal =
      generation.stopping && reason === 'signal'
        ? undefined
        : firstFrom(generation.signalsFor?.[reason] ?? [], request.sentMs);
    return signal ? { atMs: signal.atMs, fellTo: reason } : [];
  });
  const { exit } = generation;
  if (!exit) return survived;
  const fellTo = exitedByItself(generation, history)
    ? 'crash'
    : (BY_SIGNAL.find(([reason]) => signalFor(generation, reason))?.[1] ?? 'run');
  return [...survived, { atMs: exit.atMs, fellTo }];
}
