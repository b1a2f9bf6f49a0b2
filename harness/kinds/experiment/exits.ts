/** How each process of a run ended, and what it wrote last. Every output shows these records. */

import { group } from 'd3-array';
import { type EventOf, isBroken, type SignalReason } from '../../core/history/events.js';
import { failedToStart, PROMPT_EXIT_MS, stopSignal } from '../../core/history/generation.js';
import type { GenerationRecord, History } from '../../core/history/history.js';
import { logFileOf } from '../../core/history/log-cap.js';
import { tracesIn } from '../../core/history/traces.js';
import { between, byTime, firstFrom, lastUntil } from '../../core/primitives/by-time.js';
import { memoise } from '../../core/primitives/memoise.js';
import type { Signal } from '../../core/primitives/signals.js';
import { exitedByItself } from '../shared/process/fell-to.js';
import { type LastWords, type Logged, lastWords } from './last-words.js';

export interface Exit {
  /** `child`: a descendant of the worker, whose main process lived on. `command`: a helper, such as `prepare`. */
  readonly who: 'worker' | 'child' | 'service' | 'command';
  /** Of a child or a service. */
  readonly name?: string;
  readonly generation?: number;
  /** Absent if the run has only one. */
  readonly replica?: number;
  /** `gave-way`: to a port that was held, or to another copy. With `never-ready` and `bad-input` no exit was seen, and the record is there for its lines. */
  readonly how: 'by-itself' | 'failed-start' | 'gave-way' | 'signalled' | 'run-fault' | 'never-ready' | 'bad-input';
  readonly atMs: number;
  /** Both are null for a child, since only its parent is told. */
  readonly code: number | null;
  readonly signal: string | null;
  /** With `signalled`: the last signal that exitdrill sent. */
  readonly sent?: { readonly signal: Signal; readonly reason: SignalReason };
  /** How many ended in the same way. The other fields are those of the first. */
  readonly count: number;
  /** Masked. A line in square brackets stands for each gap, and `linesLeftOut` is their sum. */
  readonly lines: readonly string[];
  readonly linesLeftOut: number;
  readonly hasTrace: boolean;
  /** The time from its last line to its end. Absent if it never wrote one. */
  readonly silentMs?: number;
  /** The file in the run's folder that has all the output. */
  readonly log: string;
}

export interface Exits {
  /** In order of time. Absent if nothing ended. */
  readonly exits?: readonly Exit[];
  readonly exitsLeftOut?: number;
  /** Given when the run ended before it could serve: the lines of the process that is to blame. */
  readonly lastLogLines?: readonly string[];
}

const MOST_EXITS = 8;
/** Output counts as last words from the last request that was served, within these bounds before the end. */
const LOOK_BACK_MS = { least: 1000, most: 10_000 } as const;
/** A process that lives on, such as a master or an orphan, may still report the end for this long. */
const LOOK_AHEAD_MS = 250;
/** Output and broken connections reach the history by other ways than the end of a child, and may be this much later. */
const POLL_SKEW_MS = 50;

/** One end, with the output that can bear on it. */
interface End extends Pick<Exit, 'who' | 'name' | 'generation' | 'replica' | 'how' | 'atMs' | 'sent'> {
  readonly exit?: EventOf<'exited'>;
  readonly logged: readonly Logged[];
  readonly fromMs: number;
  readonly toMs?: number;
  readonly servedMs?: number;
}

/** With `only`, just the ends of these generations of the worker, and those of services that nobody asked for. */
export function exitsOf(history: History, only?: readonly number[]): Exits {
  const ends = [...endsOfWorker(history), ...endsOfServices(history)]
    .filter((end) => !only || (end.who === 'service' ? !wasAskedFor(end) : only.includes(end.generation ?? 0)))
    .sort((a, b) => a.atMs - b.atMs);
  const described = [...ends, ...endOnBadInput(history, ends)].map(describe);
  const all = [...group(described, keyOf).values()].map((alike) => recordOf(alike[0] as Described, alike.length));
  // What nobody asked for comes first, and of that the latest is always kept.
  const unasked = all.filter((exit) => !wasAskedFor(exit));
  const kept = [...new Set([...unasked.slice(-1), ...unasked, ...all])].slice(0, MOST_EXITS);
  const exits = all.filter((exit) => kept.includes(exit));

  const { ending } = history;
  const service = ending && 'service' in ending ? ending.service : undefined;
  const blamed = described.findLast(({ end, words }) => serviceOf(end) === service && words.lines.length > 0);
  return {
    exits: exits.length > 0 ? exits : undefined,
    exitsLeftOut: exits.reduce((left, { count }) => left - count, described.length) || undefined,
    lastLogLines:
      ending?.reason === 'never-ready' || ending?.reason === 'bad-input' ? (blamed?.words.lines ?? []) : undefined,
  };
}

export const wasAskedFor = ({ how }: Pick<Exit, 'how'>): boolean =>
  how === 'signalled' || how === 'run-fault' || how === 'gave-way';

const serviceOf = ({ who, name }: Pick<Exit, 'who' | 'name'>): string | undefined =>
  who === 'service' ? name : undefined;

interface Described {
  readonly end: End;
  readonly words: LastWords;
}

const describe = (end: End): Described => ({
  end,
  words: lastWords(between(end.logged, end.fromMs, end.toMs ?? Infinity), end.servedMs),
});

/** The same for ends that share a record. */
function keyOf({ end, words: { hasTrace, signature } }: Described): string {
  const { who, name, how, exit, sent } = end;
  return JSON.stringify([
    who,
    name,
    how,
    exit?.code,
    exit?.signal,
    sent,
    wasAskedFor(end) && !hasTrace ? '' : signature,
  ]);
}

function recordOf(described: Described, count: number): Exit {
  const { exit, logged, fromMs: _, toMs = Infinity, servedMs: __, ...end } = described.end;
  const { lines, linesLeftOut, hasTrace } = described.words;
  const { code = null, signal = null } = exit ?? {};
  const lastMs = lastUntil(logged, toMs)?.atMs;
  const silentMs = lastMs === undefined ? undefined : Math.max(0, Math.round(end.atMs - lastMs));
  return { ...end, code, signal, count, lines, linesLeftOut, hasTrace, silentMs, log: logFileOf(serviceOf(end)) };
}

function endsOfWorker(history: History): End[] {
  const { generations } = history;
  const logs = group(history.all('logged'), ({ generation }) => generation);
  const children = group(history.all('child-ended'), ({ generation }) => generation);
  const hasReplicas = generations.some(({ replica }) => replica > 1);
  return generations.flatMap((generation) => {
    const { number, replica } = generation;
    const logged = logs.get(number) ?? [];
    const own = { generation: number, replica: hasReplicas ? replica : undefined, logged };
    const ofChildren = endsOfChildren(children.get(number) ?? [], generation, logged, history);
    const ofMain = exitOf(generation, history) ?? stuckStart(generation, history);
    return [
      ...ofChildren.map((end) => ({ who: 'child' as const, ...own, ...end })),
      ...(ofMain ? [{ who: 'worker' as const, ...own, ...ofMain }] : []),
    ];
  });
}

/** A service's lines name no generation, so each has those from its spawn to the next. */
function endsOfServices(history: History): End[] {
  return [...history.services].flatMap(([name, own]) => {
    const ofService = history.all('logged').filter(({ service }) => service === name);
    return own.generations.flatMap((generation, index) => {
      const untilMs = own.generations[index + 1]?.spawnedMs ?? Infinity;
      const logged = ofService.slice(byTime.left(ofService, generation.spawnedMs), byTime.left(ofService, untilMs));
      const end = exitOf(generation, own);
      return end ? [{ who: 'service' as const, name, generation: generation.number, logged, ...end }] : [];
    });
  });
}

type Circumstances = Omit<End, 'who' | 'logged'>;

function exitOf(generation: GenerationRecord, history: History): Circumstances | undefined {
  const { exit, signals, lastServedMs: servedMs } = generation;
  if (!exit) return undefined;
  const { atMs } = exit;
  const seen = { exit, atMs, servedMs, toMs: exit.survivors && atMs + LOOK_AHEAD_MS };
  if (exitedByItself(generation, history)) {
    const how = gaveWay(generation, history) ? 'gave-way' : failedToStart(generation) ? 'failed-start' : 'by-itself';
    return { how, fromMs: lookBack(generation, atMs), ...seen };
  }
  const last = signals.findLast(canEnd);
  if (!last) return { ...seen, how: 'run-fault', fromMs: lookBack(generation, atMs) };
  // What a worker wrote before an ordinary stop has no bearing on it.
  const first = stopSignal(generation) ?? last;
  const fromMs = first.reason === 'stop' || first.reason === 'replace' ? first.atMs : lookBack(generation, first.atMs);
  return { ...seen, how: 'signalled', sent: { signal: last.signal, reason: last.reason }, fromMs };
}

/** The exit is the right answer to what `firstStart` did. */
function gaveWay({ number, listeningMs }: GenerationRecord, history: History): boolean {
  if (history.all('port-held').length > 0) return number === 1 && listeningMs === undefined;
  const tried = history.all('copy-tried');
  return (
    tried.some(({ generation, result }) => generation === number && result !== 'served') &&
    tried.some(({ round, result }) => round === 'alone' && result === 'served')
  );
}

const canEnd = ({ reason, signal }: EventOf<'signalled'>): boolean =>
  reason !== 'survivors' && signal !== 'SIGSTOP' && signal !== 'SIGCONT';

function lookBack({ upMs = Infinity, lastServedMs = -Infinity }: GenerationRecord, atMs: number): number {
  if (upMs > atMs) return -Infinity;
  return Math.max(atMs - LOOK_BACK_MS.most, Math.min(lastServedMs, atMs - LOOK_BACK_MS.least));
}

/** The last start of a crash loop is cut short by the end of the run, and is not stuck. */
function stuckStart({ readyMs, spawnedMs }: GenerationRecord, history: History): Circumstances | undefined {
  const { ending, endMs, generations } = history;
  const gaveUp = ending?.reason === 'never-ready' || history.all('start-failed').length > 0;
  if (!gaveUp || readyMs !== undefined) return undefined;
  const mayYetFail = generations.some(
    (each) => failedToStart(each) && 2 * ((each.exit?.atMs ?? 0) - each.spawnedMs) >= endMs - spawnedMs,
  );
  return mayYetFail ? undefined : { how: 'never-ready', atMs: endMs, fromMs: -Infinity };
}

/** Programs start and end children all the time. One counts if we killed it, or it left a trace or took requests with it. */
function endsOfChildren(
  children: readonly EventOf<'child-ended'>[],
  generation: GenerationRecord,
  logged: readonly Logged[],
  history: History,
): Circumstances[] {
  if (children.length === 0) return [];
  const { exit, stopping, signals, upMs = Infinity } = generation;
  // The record of the main process has the output of its start, and of its last moments.
  const lastMomentsMs = exitedByItself(generation, history) ? LOOK_BACK_MS.least : 0;
  const untilMs = Math.min(stopping?.atMs ?? Infinity, (exit?.atMs ?? Infinity) - lastMomentsMs);
  const traces = tracesIn(logged.map(({ line }) => line)).flatMap(({ to }) => logged[to - 1] ?? []);
  const sent = signals.filter(canEnd);
  return children.flatMap(({ atMs, name, pid }): Circumstances[] => {
    if (atMs <= upMs || atMs >= untilMs) return [];
    const seen = { name, atMs, fromMs: atMs - LOOK_BACK_MS.least, toMs: atMs + LOOK_AHEAD_MS };
    const last = lastUntil(sent, atMs);
    if (last?.signal === 'SIGKILL' && last.pids.includes(pid) && !last.pids.includes(generation.pid))
      return [{ ...seen, how: 'signalled', sent: { signal: last.signal, reason: last.reason } }];
    const followsSignal = last !== undefined && atMs - last.atMs <= LOOK_BACK_MS.least;
    const mattered = [traces, brokenRequests(history)].some((events) => anyJustBefore(events, atMs));
    return mattered && !followsSignal ? [{ ...seen, how: 'by-itself' }] : [];
  });
}

/** The process tree is polled, so a child's end is seen after its effects. */
const anyJustBefore = (events: readonly { readonly atMs: number }[], atMs: number): boolean =>
  (firstFrom(events, atMs - PROMPT_EXIT_MS)?.atMs ?? Infinity) <= atMs + POLL_SKEW_MS;

const brokenRequests = memoise(({ requests }: History) =>
  Array.from(
    requests.filter(({ cause }) => isBroken(cause) && cause !== 'refused'),
    ({ endedMs }) => ({ atMs: endedMs }),
  ),
);

/** The run ended over a command, or over a service or a worker whose exit was not seen. */
function endOnBadInput(history: History, ends: readonly End[]): End[] {
  const { ending, endMs: atMs } = history;
  if (ending?.reason !== 'bad-input') return [];
  const { service: name } = ending;
  const ofBlamed = history.all('logged').filter(({ service }) => service === name);
  const last = ofBlamed.at(-1);
  if (!last || ends.some(({ logged }) => logged.at(-1) === last)) return [];
  const who = name !== undefined ? 'service' : last.generation === 0 ? 'command' : 'worker';
  const logged = ofBlamed.filter(({ generation }) => generation === last.generation);
  return [{ who, name, how: 'bad-input', atMs, logged, fromMs: -Infinity }];
}
