/** Whether each fault did what the experiment asks of it. A fault that never acted has tested nothing. */

import { group } from 'd3-array';
import { dequal } from 'dequal';
import type { EventOf } from '../../../core/history/events.js';
import { describeExit, stopSignal } from '../../../core/history/generation.js';
import type { History } from '../../../core/history/history.js';
import { between, firstFrom } from '../../../core/primitives/by-time.js';
import { formatDuration } from '../../../core/primitives/format.js';
import type { Counted, Fault, Trigger } from '../../../engine/faults/plan.js';
import { faultType, firedType } from '../../../engine/faults/registry.js';
import { outagesIn } from '../../../engine/services/outages.js';
import { keyOfFault } from '../../../judge/describe.js';
import type { NotTried } from '../../../judge/objection.js';
import type { ReasonCode } from '../../../judge/reason-codes.js';
import { ownExitBefore } from './own-exit.js';
import type { ProcessPlan } from './plan.js';

/**
 * What a signal met, the best evidence first. `half-sent`: requests that the client had not finished sending, and that
 * were then closed. `unframed`: responses that had begun, and that look the same whether or not they were cut short.
 */
const MET = ['work', 'half-sent', 'unframed'] as const;
export type Met = (typeof MET)[number];

const UNFRAMED =
  'met only responses with no length and no chunks, so one that was cut short counts as answered. Have the server send a Content-Length, or chunks';

/** What a kind of experiment knows about the work that its faults could meet. */
export interface Work {
  /** Completes "met no …", as in "request in flight". */
  readonly underWay: string;
  /** As in "found no request under way". */
  readonly unit: string;
  /** Completes "for the fault to meet …", with what makes that likelier. */
  readonly toBeMet: string;
  metBy(signal: EventOf<'signalled'>): Met | undefined;
  wasUnderWay(fromMs: number, toMs: number): boolean;
  /** Whether any work went to one of these replicas. */
  reached(replicas: readonly number[]): boolean;
  /** How the worker failed with no fault to explain it, if it did. */
  readonly ownFailure: string | undefined;
  /** Whether the trigger would have come, had the worker not failed. */
  wouldHaveReached(trigger: Trigger): boolean;
}

export interface FaultCoverage {
  readonly notTried: readonly NotTried[];
  /** Stops and kills that met no work, where the experiment does not insist that they do. */
  readonly notices: readonly string[];
}

export function faultCoverage(plan: ProcessPlan, history: History, work: Work): FaultCoverage {
  const { faults, load } = plan;
  const firings = group(history.all('fault-fired'), ({ fault }) => fault);
  const failures = group(history.all('fault-failed'), ({ fault }) => fault);
  const notTried: NotTried[] = [];
  const notices: string[] = [];

  for (const [index, fault] of faults.entries()) {
    const which = { index, do: fault.action.do };
    const name = keyOfFault(which);
    const [fired = [], failed = []] = [firings.get(index), failures.get(index)];
    const crash = fired[0] && !fault.service ? ownExitBefore(fired[0].atMs, fault.replica, history) : undefined;
    const add = (code: ReasonCode, seen: string, timingIndependent?: true): unknown =>
      notTried.push({
        type: 'not-tried',
        code,
        fault: which,
        seen,
        targetCrashed: crash !== undefined,
        timingIndependent,
      });
    if (fired.length === 0) {
      const prevented = work.ownFailure !== undefined && work.wouldHaveReached(fault.trigger);
      add(
        prevented ? 'trigger-prevented' : 'fault-not-fired',
        `never fired: ${unmet(fault.trigger)}`,
        isSetTooLate(fault.trigger, history, work) || undefined,
      );
    } else if (failed.length === fired.length) {
      add('fault-failed', `did nothing: ${failed[0]?.why}`);
    } else if ('failsItem' in fault.action && fault.action.failsItem) {
      if (!fired.some(({ atMs }) => itemFailedAfter(atMs, fault, history)))
        add('no-work-in-flight', 'ran, but the worker logged no "failed ID" after that');
    } else if (fault.needsInFlight) {
      const met = workMet(fault, fired, history, work);
      if (met === 'half-sent')
        add(
          'no-work-in-flight',
          'met only requests that the client was still sending. They were closed, which a correct server may do too',
          true,
        );
      else if (met === 'unframed') add('invalid-evidence', UNFRAMED);
      else if (!met) {
        add('no-work-in-flight', `found no ${work.unit} under way`);
        if (!crash) notices.push(`for ${name} to meet ${work.toBeMet}, or fire the fault sooner`);
      }
    } else if (
      fault.trigger.on !== 'step' &&
      fault.trigger.on !== 'beforeStart' &&
      faultType(fault.action.do).endsWorker?.(fault.action)
    ) {
      const met = workMet(fault, fired, history, work);
      const why = crash ? ` (the worker had ${describeExit(crash)} by itself)` : '';
      if (met === 'unframed') notices.push(`${name} ${UNFRAMED}`);
      else if (!met && !deployMetWork(fault, history, work))
        notices.push(`${name} met no ${work.underWay}${why}, so this run does not show what becomes of one`);
      else if (!met && diedOfStopSignal(fired, history))
        notices.push(
          `${name} met no ${work.underWay} at its stop signals. An old replica died of its signal, so it may lose one that is under way then. \`exitdrill check\` tries that`,
        );
    }

    if (!leftNewReplicasIdle(fault, fired, history, work)) continue;
    const idle = 'finished, but no work went to its new replicas';
    if (startsAnotherRelease(fault, plan))
      add('release-not-tried', `${idle}, so the new release was never tried. Make the load outlast the deploy`);
    else notices.push(`${name} ${idle}, so this run shows only how the old ones stop`);
  }

  for (const { label, instead } of history.all('step-replaced'))
    notices.push(
      `the step "${label}" did not come, so the fault came at "${instead}". \`exitdrill hunt --steps\` tries the new steps`,
    );

  const phase = history.all('phase-began').length;
  if (notTried.length === 0 && phase < load.length && history.all('start-failed').length === 0) {
    const why = load[phase]?.start.on === 'restarted' ? 'the worker was never restarted' : 'no signal was sent';
    notTried.push({ type: 'not-tried', code: 'phase-not-started', seen: `load[${phase}] never began: ${why}` });
  }
  return { notTried, notices };
}

/** The work was over before the trigger's time. A busy machine cannot explain that, since it only makes work last longer. */
function isSetTooLate(trigger: Trigger, history: History, work: Work): boolean {
  const began = history.all('phase-began')[0];
  if (trigger.on !== 'time' || !began || work.ownFailure !== undefined) return false;
  return !work.wasUnderWay(began.atMs + trigger.atMs, Infinity);
}

/** Whether an item failed before the worker that was running at this time had gone. */
function itemFailedAfter(fromMs: number, { replica }: Fault, history: History): boolean {
  const running = history.generations.findLast((each) => each.replica === replica && each.spawnedMs <= fromMs);
  // A worker's last line may be read just after its exit, and its successor starts an item before it fails one.
  const lines = between(history.all('effect'), fromMs, Infinity);
  const next = lines.findIndex(({ verb, atMs }) => verb === 'start' && atMs > (running?.exit?.atMs ?? Infinity));
  return lines.slice(0, next < 0 ? undefined : next).some(({ verb }) => verb === 'failed');
}

function leftNewReplicasIdle(
  { action }: Fault,
  fired: readonly EventOf<'fault-fired'>[],
  history: History,
  work: Work,
): boolean {
  if (!faultType(action.do).replacesReplicas) return false;
  const deploys = fired.flatMap(({ atMs }) => history.all('deploy-ended').find(({ beganMs }) => beganMs >= atMs) ?? []);
  return deploys.length > 0 && !deploys.some(({ stalled, started }) => stalled || work.reached(started));
}

const startsAnotherRelease = ({ action }: Fault, { worker: { program, env } }: ProcessPlan): boolean =>
  'to' in action && !dequal(action.to, { program, env });

/** A deploy tests the routing too, so any request during it counts, not only one that is in flight at a signal. */
function deployMetWork({ action }: Fault, history: History, work: Work): boolean {
  return (
    faultType(action.do).replacesReplicas === true &&
    history.all('deploy-ended').some(({ beganMs, atMs }) => work.wasUnderWay(beganMs, atMs))
  );
}

/** A worker with no handler dies of the signal, as does one that drains and then raises the signal again. */
const diedOfStopSignal = (fired: readonly EventOf<'fault-fired'>[], history: History): boolean =>
  history.generations.some((generation) => {
    const sent = stopSignal(generation);
    return sent !== undefined && sent.atMs >= (fired[0]?.atMs ?? 0) && generation.exit?.signal === sent.signal;
  });

/** The best evidence that the fault met in any firing. */
function workMet(
  fault: Fault,
  fired: readonly EventOf<'fault-fired'>[],
  history: History,
  work: Work,
): Met | undefined {
  if (fault.service !== undefined) {
    const outages = outagesIn(history).filter(
      ({ service, toMs }) => service === fault.service && toMs >= (fired[0]?.atMs ?? 0),
    );
    return outages.some(({ fromMs, toMs }) => work.wasUnderWay(fromMs, toMs)) ? 'work' : undefined;
  }
  const signals = signalsOf(fault, fired, history);
  if (signals.length === 0) return fired[0] && work.wasUnderWay(fired[0].atMs, fired[0].atMs) ? 'work' : undefined;
  const met = signals.map(work.metBy);
  return MET.find((each) => met.includes(each));
}

/** For each firing, the first signal by time that was sent for such a fault to its replica. */
function signalsOf(
  { action, replica }: Fault,
  fired: readonly EventOf<'fault-fired'>[],
  history: History,
): EventOf<'signalled'>[] {
  const { signalReason: reason, replacesReplicas } = faultType(action.do);
  if (!reason) return [];
  // A deploy renumbers the replicas, so after a deploy a signal to any replica counts.
  const deployMs = history.all('fault-fired').find((each) => firedType(each).replacesReplicas)?.atMs ?? Infinity;
  const sent = history.generations
    .flatMap((generation) =>
      (generation.signalsFor?.[reason] ?? []).filter(({ atMs }) => generation.replica === replica || atMs >= deployMs),
    )
    .sort((a, b) => a.atMs - b.atMs);
  if (replacesReplicas) return sent.filter(({ atMs }) => atMs >= (fired[0]?.atMs ?? 0));
  return fired.flatMap(({ atMs }) => firstFrom(sent, atMs) ?? []);
}

const COUNT_OF: Readonly<Record<Counted, string>> = {
  inFlight: 'requests in flight',
  read: 'requests seen to be read and unanswered',
  responding: 'responses begun',
  answered: 'answered requests',
  signalled: 'signals sent',
  started: 'lines "start ID" in the file named by EXITDRILL_EFFECTS',
  done: 'lines "done KEY" in the file named by EXITDRILL_EFFECTS',
};

function unmet(trigger: Trigger): string {
  if (trigger.on === 'time') return `the load was over before ${formatDuration(trigger.atMs)}`;
  if (trigger.on === 'beforeStart') return 'the run ended before the worker was to start';
  if (trigger.on === 'log')
    return `the worker never logged "${trigger.text}"${trigger.count > 1 ? ` ${trigger.count} times` : ''}`;
  if (trigger.on === 'step')
    return `the worker never got to the step "${trigger.label}". \`exitdrill hunt --steps\` lists its steps`;
  if (trigger.on === 'route')
    return `the number of ${COUNT_OF.answered} to ${trigger.route} never reached ${trigger.count}`;
  return `the number of ${COUNT_OF[trigger.on]} never reached ${trigger.count}`;
}
