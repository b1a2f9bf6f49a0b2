import { runtimeIn, stopSignal } from '../../../../../core/history/generation.js';
import type { History } from '../../../../../core/history/history.js';
import { outlivedItsConnections, TOGETHER_MS } from '../../../../../kinds/http/findings/shared/stop-conduct.js';
import type { ProcessPlan } from '../../../../../kinds/shared/process/plan.js';
import type { Run } from '../../../../run/attempt.js';
import { closedHalfSent, found, foundNothingUnderWay, isDisturbed } from '../../../run-outcome.js';
import type { ServerDrill, ServerFollowUp } from '../server-drill.js';
import { SLOW_ROUTE_MS } from '../slow-routes.js';
import { AIM_AGAIN } from './shared/follow-ups.js';
import { busyBurst, faultMidBurst, STOP, UPLOAD_PATH } from './shared/parts.js';

const NODE_RUNTIMES = ['Node', 'Next.js', 'NestJS'] as const;

const SIGNAL_SOONER: ServerFollowUp = {
  when: ({ run, timings }) =>
    timings.aim === 'at-work' && run.result.verdict === 'pass' && isDisturbed(run) && signalWasLate(run.history),
  change: { byEvents: true },
  mostTimes: 2,
};

const FREEZE: ServerFollowUp = {
  when: ({ run }) => closedHalfSent(run),
  change: { aim: 'frozen' },
  // A server that exits at once may happen to be between two requests.
  mostTimes: 3,
  keepsFirst: (halfSent, frozen) =>
    frozen !== undefined && frozen.result.verdict !== 'fail' && !showsDrain(halfSent, frozen),
};

export const plain: ServerDrill = {
  name: 'plain',
  group: 'stop',
  description: 'The stop signal, with six requests under way on fresh connections.',
  needsWork: 'request',
  isOrdinaryStop: true,
  spec: (timings) => ({ load: [busyBurst(timings)], faults: [faultMidBurst(timings, STOP)] }),
  followUps: [
    SIGNAL_SOONER,
    ...AIM_AGAIN,
    {
      when: ({ run, timings }) => timings.aim === 'at-work' && refusedWhatItHadRead(run),
      change: { awaitsSettling: true },
    },
    FREEZE,
    {
      when: ({ run }) => mayHaveDrainedUnseen(run),
      keepsFirst: (_first, second) => !second || !found(second, 'drain-deadline-too-short'),
    },
  ],
  learn: ({ run, timings }) => ({
    ...timings,
    stopMs: run.result.metrics.stopMs ?? timings.stopMs,
    neverExits: found(run, 'never-exits'),
  }),
  rulesOut({ needsWork }, { run, timings }) {
    if (needsWork === 'handler' && timings.aim === 'upload')
      return 'the route has made its response before a signal can come; give --path a slower route';
    if (!needsWork || !(foundNothingUnderWay(run) || closedHalfSent(run) || timings.aim === 'frozen')) return undefined;
    return timings.workMs >= SLOW_ROUTE_MS && isDisturbed(run)
      ? 'the machine was too busy to catch a request under way'
      : 'no request could be caught under way; give --path a slower route';
  },
  couldShow: (code, history, { worker, load }) =>
    (code !== 'ready-while-stopping' || worker.ready.http !== undefined) &&
    (load[0]?.request.holdBackMs !== undefined || !signalWasLate(history)),
  notTried: (history, plan) => [
    plan.load[0]?.request.holdBackMs !== undefined &&
      `a slow request during the stop: ${standIn(history, plan)} (--path to a slower route)`,
    plan.load[0]?.request.holdBackMs === undefined &&
      signalWasLate(history) &&
      'a request that has most of its work left: the signal came late',
    plan.worker.ready.http === undefined && 'readiness during the stop (--ready PATH)',
  ],
};

function standIn({ generations: [first] }: History, { load: [phase] }: ProcessPlan): string {
  if (first?.signalsFor?.freeze) return 'the signal met fast ones';
  return phase?.request.path === UPLOAD_PATH
    ? `uploads to ${UPLOAD_PATH} were held open instead`
    : 'requests were held half sent instead';
}

/**
 * A server that exits at once also answers every request that is over before it sees the signal. So it must have shown
 * an orderly stop as well, by outliving the connections that it closed, or have a route that such an exit would cut.
 */
function showsDrain(halfSent: Run, frozen: Run): boolean {
  const outlived = [halfSent, frozen].some(({ history }) =>
    history.generations.some((generation) => outlivedItsConnections(generation, history)),
  );
  return frozen.result.verdict === 'pass' && (outlived || routeYields(frozen.history));
}

/** A Node process with two requests open has a route that yields, and runs its signal handler before those go on. */
const routeYields = (history: History): boolean =>
  NODE_RUNTIMES.some((runtime) => runtime === runtimeIn(history)) &&
  history
    .all('surveyed')
    .some(({ moment, stages: { read = [] }, processes }) => moment === 'signal' && read.length > processes.length);

/** A correct server may refuse a request that it read just before the signal. One that abandons its work looks the same. */
const refusedWhatItHadRead = ({ result }: Run): boolean =>
  result.verdict === 'pass' && result.losses.some(({ outcome, stage }) => outcome === 'rejected' && stage === 'read');

/** A busy machine delays the surveys that would show a short drain. */
const mayHaveDrainedUnseen = (run: Run): boolean =>
  isDisturbed(run) &&
  run.result.findings.some(({ code }) => code === 'in-flight-lost') &&
  (run.result.metrics.stopMs ?? 0) > TOGETHER_MS &&
  !run.history.generations[0]?.exit?.signal;

/** Requests that were more than half done at the signal also fit within a drain that is too short for a whole one. */
function signalWasLate({ generations: [first], requests }: History): boolean {
  const signalMs = first && stopSignal(first)?.atMs;
  return signalMs !== undefined && !requests.some(({ sentMs, endedMs }) => endedMs - signalMs > signalMs - sentMs);
}
