/** Decides what a lost request is blamed on: its `fellTo`. */

import type { EventOf, SignalReason } from '../../../core/history/events.js';
import { isBroken } from '../../../core/history/events.js';
import {
  failedToStart,
  fatalSecondSignal,
  frozenMs,
  lastFreeze,
  PROMPT_EXIT_MS,
  signalFor,
  stoppedWhileFrozen,
  stopSignal,
} from '../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import type { Request } from '../../../core/history/request-table.js';
import { isServerError } from '../../../core/history/status.js';
import { lastUntil } from '../../../core/primitives/by-time.js';
import { memoise } from '../../../core/primitives/memoise.js';
import type { Span } from '../../../core/primitives/span.js';
import { lastOverlapping } from '../../../core/primitives/span.js';
import type { FellTo } from '../../../judge/loss-group.js';
import { hasStandingStatus } from './standing-statuses.js';

/** Sockets close before the exit is seen, and a process may clean up in between. */
const EXIT_FOLLOWS_WITHIN_MS = 1000;
/** A loss this soon after a signal or a command is blamed on that fault, even if other requests are answered. */
const AFTERMATH_MS = 1000;
/** A thawed worker acts on its overdue timers within this time. */
const AFTER_THAW_MS = 100;
/** The share of a request's wait that freezes must cover to be blamed for its timeout. */
const LEAST_FROZEN_SHARE = 0.1;

const KILLS: readonly (readonly [SignalReason, FellTo])[] = [
  ['memory', 'memory-kill'],
  ['kill', 'kill'],
  ['power-loss', 'power-loss'],
  ['grace', 'grace-kill'],
  ['survivors', 'tree-kill'],
];

export function fellTo(request: Request, generation: GenerationRecord, history: History): FellTo {
  const { exit, upMs = Infinity } = generation;
  const beganMs = request.writtenMs ?? request.sentMs;
  // A request that was written at the very instant of the exit had reached the worker.
  if (exit && (request.writtenMs === undefined ? exit.atMs <= beganMs : exit.atMs < beganMs))
    return afterExit(generation, lastUntil(history.all('fault-fired'), beganMs), history);
  if (failedToStart(generation)) return 'failed-start';

  const cameBeforeEnd = (event: { readonly atMs: number } | undefined): boolean =>
    event !== undefined && event.atMs <= request.endedMs;
  const broken = isBroken(request.cause);
  if (generation.stopping?.reason === 'liveness' && (cameBeforeEnd(generation.stopping) || request.cause === 'timeout'))
    return 'hang';
  if (hasStandingStatus(request, generation, history)) return 'none';
  if (beganMs < upMs && (request.cause === 'refused' || request.outcome === 'rejected')) return 'starting';

  const kill = broken ? KILLS.find(([reason]) => cameBeforeEnd(signalFor(generation, reason))) : undefined;
  if (kill) return kill[1];
  // A frozen process closes nothing, but a fatal signal takes effect at the thaw, before the thaw is recorded.
  if (lostInFreeze(request, generation) && !(broken && stoppedWhileFrozen(generation))) return 'freeze';
  if (cameBeforeEnd(stopSignal(generation)))
    return broken && cameBeforeEnd(fatalSecondSignal(generation)) ? 'signal' : 'stop';

  const exitFollows = broken && exit !== undefined && exit.atMs - request.endedMs <= EXIT_FOLLOWS_WITHIN_MS;
  if (exitFollows && exitedByItself(generation, history)) return 'crash';
  const fault = faultBehind(request, generation, history);
  if (fault) return fault;

  const endedByHarness =
    KILLS.some(([reason]) => signalFor(generation, reason)) ||
    generation.stopping ||
    generation.signalsFor?.signal?.at(-1)?.signal === exit?.signal;
  if (exitFollows && !endedByHarness) return 'crash';
  return lostAtThaw(request, generation) ? 'freeze' : 'none';
}

/** The request ended during a freeze, or timed out after freezes had used up part of its time. */
function lostInFreeze({ sentMs, endedMs, cause }: Request, generation: GenerationRecord): boolean {
  if (lastFreeze(generation, endedMs, endedMs)) return true;
  return cause === 'timeout' && frozenMs(generation, sentMs, endedMs) >= LEAST_FROZEN_SHARE * (endedMs - sentMs);
}

/** The request waited through a freeze, and was cut off or got a server error just after the thaw. */
function lostAtThaw({ sentMs, endedMs, cause, status = 500 }: Request, generation: GenerationRecord): boolean {
  if (cause === 'timeout' || !isServerError(status)) return false;
  return lastFreeze(generation, Math.max(sentMs, endedMs - AFTER_THAW_MS), endedMs) !== undefined;
}

function afterExit(
  generation: GenerationRecord,
  lastFault: EventOf<'fault-fired'> | undefined,
  history: History,
): FellTo {
  const { decided, stopping, exit, replica } = generation;
  if (decided?.decision === 'give-up') return 'gave-up';
  // A stop cancels the restart that was due.
  const cancelled =
    lastFault?.do === 'stop' &&
    lastFault.service === undefined &&
    lastFault.atMs >= (exit?.atMs ?? 0) &&
    history.generationAt(Infinity, replica) === generation;
  if (decided?.decision === 'stay-down' || cancelled) return 'down';
  if (decided?.decision === 'restart') return decided.delayMs > 0 ? 'restart-delay' : 'starting';
  return stopping?.reason === 'replace' ? 'starting' : 'down';
}

/**
 * The latest signal, kill of a child or command before the loss, if the loss followed from it as far as can be seen:
 * it came soon after, or the worker never served again, or the worker exited on that signal.
 */
function faultBehind(
  request: Request,
  generation: GenerationRecord,
  history: History,
): 'signal' | 'kill' | 'run' | undefined {
  const { exit, lastServedMs = -Infinity, spawnedMs } = generation;
  const beganMs = request.writtenMs ?? request.sentMs;
  const command = lastOverlapping(commandsOf(history), spawnedMs, request.endedMs);
  const signals = (['signal', 'kill'] as const).flatMap((reason) => {
    const sent = lastUntil(generation.signalsFor?.[reason] ?? [], request.endedMs);
    const exitedOnIt = exit !== undefined && !generation.stopping && (exit.signal === sent?.signal || exit.code === 0);
    return sent ? [{ event: reason, fromMs: sent.atMs, toMs: sent.atMs, exitedOnIt }] : [];
  });
  const [latest] = [...signals, ...(command ? [{ event: 'run' as const, ...command, exitedOnIt: false }] : [])].sort(
    (a, b) => b.toMs - a.toMs,
  );
  if (!latest) return undefined;
  if (latest.exitedOnIt && beganMs > lastServedMs) return latest.event;
  // A fault did not cause a status that the worker had already given before it.
  if (history.firstRejectedMs(request.status) < latest.fromMs) return undefined;
  const overMs = latest.toMs + AFTERMATH_MS;
  return beganMs <= overMs || lastServedMs <= overMs ? latest.event : undefined;
}

/** Whether the generation exited with no signal and no fault's command to explain it. */
export const exitedByItself = memoise((generation: GenerationRecord, history: History): boolean => {
  const { exit, signals } = generation;
  if (!exit || signals.some((sent) => explainsExit(sent, exit, generation))) return false;
  return !lastOverlapping(commandsOf(history), exit.atMs - AFTERMATH_MS, exit.atMs);
});

function explainsExit(
  { reason, signal, atMs }: EventOf<'signalled'>,
  exit: EventOf<'exited'>,
  { lastServedMs = -Infinity }: GenerationRecord,
): boolean {
  if (reason === 'freeze' || reason === 'thaw' || reason === 'survivors' || signal === 'SIGCONT') return false;
  if ((reason !== 'signal' && reason !== 'kill') || exit.signal === signal) return true;
  const asksToExit = /^SIG(TERM|INT|QUIT|KILL)$/.test(signal);
  if (asksToExit && exit.code === 0) return true;
  // A drain can take any time. A worker that went on taking new requests was not draining.
  if (asksToExit || exit.code === 0) return lastServedMs <= atMs + AFTERMATH_MS;
  return exit.atMs - atMs <= (lastServedMs > atMs ? PROMPT_EXIT_MS : AFTERMATH_MS);
}

/** When the commands of `run` faults ran. One that has no end, as in a partial run, counts for the moment it began. */
const commandsOf = memoise((history: History): readonly Span[] => {
  const ends = history.all('command-ended').toSorted((a, b) => a.beganMs - b.beganMs);
  let toMs = 0;
  return history
    .all('fault-fired')
    .filter((fault) => fault.do === 'run')
    .map(({ atMs }, index) => {
      toMs = Math.max(toMs, ends[index]?.atMs ?? atMs);
      return { fromMs: atMs, toMs };
    });
});
