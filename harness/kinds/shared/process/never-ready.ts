import { gotResponse } from '../../../core/history/events.js';
import {
  describeExit,
  failedToStart,
  signalFor,
  stoppedByProbeWhileStarting,
} from '../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import { statusName } from '../../../core/history/status.js';
import { formatDuration, formatList, pluralise } from '../../../core/primitives/format.js';
import { tally } from '../../../core/primitives/statistics.js';
import { daemonAdvice } from './notices.js';
import type { ProcessPlan } from './plan.js';
import { protocolMismatch } from './protocol-mismatch.js';

/** Why the worker never got ready, as far as the history shows, and what to try. */
export function whyNeverReady(history: History, { worker }: ProcessPlan): string {
  const { ready, listens } = worker;
  const mismatch = protocolMismatch(history, worker.protocol);
  if (mismatch) return `the worker never got ready. ${mismatch.cause} ${mismatch.fix.replace(/\.$/, '')}`;
  const advice = daemonAdvice(history);
  if (advice) return `the worker never got ready: ${advice}`;
  const generation = awaitedGeneration(history);
  if (startWentOverMemory(history)) return 'the worker never got ready: it went over its memory limit while starting';
  const failed = history.generations.filter((each) => each.replica === generation?.replica && failedToStart(each));
  const exit = failed.at(-1)?.exit;
  if (exit && (generation?.exit || failed.length > 1)) {
    const often = failed.length > 1 ? `, ${pluralise(failed.length, 'time')}` : '';
    const daemon = exit.survivors ? '. It left processes behind: run it in the foreground' : '';
    return `the worker never got ready: it ${describeExit(exit)} while starting${often}${daemon}`;
  }
  const stopped = history.generations.filter(stoppedByProbeWhileStarting).length;
  if (stopped > 0 && generation?.upMs === undefined)
    return `the worker never got ready: a probe had it stopped while it was starting, ${pluralise(stopped, 'time')}`;
  if (generation?.exit) return 'the worker never got ready again: it had exited, and was not restarted';
  if (generation?.stopping) return 'the worker never got ready again: it was still stopping';

  const waited = `the worker never got ready within ${formatDuration(ready.timeoutMs)}`;
  const child = dyingChild(history);
  if (child) return `${waited}: its child ${child.name} ended ${pluralise(child.deaths, 'time')}`;
  if (listens && generation?.listeningMs === undefined) {
    const ports = history.all('surveyed').at(-1)?.otherPorts ?? [];
    return ports.length > 0
      ? `${waited}: it listens on port ${formatList(ports.map(String))} instead of the one in PORT. Make it read PORT, or name its port in worker.port`
      : `${waited}: it did not listen on loopback at the port in PORT. If it is just slow to start, raise worker.ready.timeout`;
  }
  const probe = history.all('probe-failed').findLast((each) => each.generation === generation?.number);
  if (probe?.probe === 'startup')
    return `${waited}: it listens, but its start-up probe gives ${statusName(probe.result)}`;
  if (probe && ready.http !== undefined)
    return `${waited}: it listens, but ${ready.http} ${gotResponse(probe.result) ? 'answers' : 'ends in'} ${statusName(probe.result)}`;
  if (ready.log !== undefined) return `${waited}: it ${listens ? 'listens, but ' : ''}never logged "${ready.log}"`;
  return ready.http === undefined ? waited : `${waited}: it listens, but ${ready.http} did not answer`;
}

/** Among each replica's newest generation: the one that never got ready, or else the one that no longer serves. */
function awaitedGeneration({ generations }: History): GenerationRecord | undefined {
  const newest = [...new Map(generations.map((generation) => [generation.replica, generation])).values()];
  return (
    newest.findLast(({ readyMs }) => readyMs === undefined) ??
    newest.findLast(({ exit, stopping }) => exit ?? stopping) ??
    newest.at(-1)
  );
}

function startWentOverMemory(history: History): boolean {
  const generation = awaitedGeneration(history);
  return generation !== undefined && generation.upMs === undefined && Boolean(signalFor(generation, 'memory'));
}

/** A busy machine can make a start late. It cannot make a worker exit, go over its memory, or listen on another port. */
export function mayJustBeSlow(history: History, { worker }: ProcessPlan): boolean {
  return (
    !protocolMismatch(history, worker.protocol) &&
    !history.generations.some(failedToStart) &&
    !startWentOverMemory(history) &&
    !daemonAdvice(history) &&
    !dyingChild(history) &&
    !history.all('surveyed').at(-1)?.otherPorts.length
  );
}

/** How many exits make a crash loop. Start-up scripts run many commands, so a child that never held the port needs more. */
const LEAST_DEATHS = { listener: 2, other: 5 } as const;

/** A script's subshells and pauses, which are meant to end. */
const OF_A_SCRIPT = /^(sleep|(a|ba|da|k|z)?sh)$/;

/** A descendant that keeps dying and being started again, behind a main process that stays up and never serves. */
export function dyingChild(
  history: History,
): { readonly name: string; readonly deaths: number; readonly heldPort: boolean } | undefined {
  if (history.requests.some(({ outcome }) => outcome === 'answered')) return undefined;
  const ended = history.all('child-ended').filter(({ name, listening }) => listening || !OF_A_SCRIPT.test(name));
  const cutMs = [
    ...history.requests.filter(({ cause }) => cause === 'closed' || cause === 'reset').map(({ endedMs }) => endedMs),
  ];
  // A child that took requests with it died at work, not while starting: that is worker-replaced.
  const diedAtWork = (atMs: number): boolean => cutMs.some((endedMs) => Math.abs(endedMs - atMs) <= SAME_EVENT_MS);
  const listeners = ended.filter(({ listening, atMs }) => listening && !diedAtWork(atMs));
  if (listeners[0] && listeners.length >= LEAST_DEATHS.listener)
    return { name: listeners[0].name, deaths: listeners.length, heldPort: true };
  const generation = awaitedGeneration(history);
  if (history.ending?.reason !== 'never-ready' || !generation) return undefined;
  if (history.all('surveyed').at(-1)?.otherPorts.length) return undefined;
  // The commands of a start-up script are over once the server listens, or early in the wait. A loop goes on.
  const sinceMs = generation.listeningMs ?? generation.spawnedMs;
  const halfWayMs = (generation.spawnedMs + history.endMs) / 2;
  const own = ended.filter((child) => child.generation === generation.number && child.atMs > sinceMs);
  const [name, deaths = 0] =
    [...tally(own.map((child) => child.name))].find(
      ([each, count]) =>
        count >= LEAST_DEATHS.other && own.some((child) => child.name === each && child.atMs > halfWayMs),
    ) ?? [];
  return name === undefined ? undefined : { name, deaths, heldPort: false };
}

/** The process tree is polled every 50 ms, and a dying process closes its sockets before it exits. */
export const SAME_EVENT_MS = 250;
