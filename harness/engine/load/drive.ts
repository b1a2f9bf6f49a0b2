import { roundMs } from '../../core/history/events.js';
import { isServing } from '../supervisor/replica-set.js';
import { sendAsClients } from './clients.js';
import { rejectionReaders } from './excerpt.js';
import { type PreparedFlow, prepareFlows } from './flows/last-steps.js';
import { isFlow } from './flows/plan.js';
import { flowSender } from './flows/send-flows.js';
import { logInAfterOutage } from './login/after-outage.js';
import { lengthMs, pace } from './pacer.js';
import { PhaseStarts } from './phase-starts.js';
import type { Phase } from './plan.js';
import { requestSource } from './request-source.js';
import type { RunContext } from './run-context.js';
import { sendInSequence, whenBack } from './sequence.js';
import { whileDeploying } from './until-deployed.js';
import { whileRecovering } from './until-recovered.js';
import { warmUp } from './warm-up.js';

/** Logs in, and runs the phases in order. Calls `done` when the load has settled, or the worker never became ready. */
export function driveLoad(
  context: RunContext,
  done: (end: 'settled' | 'never-ready' | 'never-logged-in') => void,
  beforeLoad?: (then: () => void) => void,
): void {
  const { world, plan, tracker, session, replicaSet } = context;
  const { clock, journal } = world;
  const starts = new PhaseStarts(context);
  const rejections = rejectionReaders(world);
  tracker.beforeRetry = (phase, retry) => (phase.sequential ? whenBack(context, retry) : retry());
  const goesOn = {
    deployed: whileDeploying(context),
    recovered: plan.load.some(({ until }) => until === 'recovered') ? whileRecovering(context) : undefined,
  };
  const flowsOf = flowSender(context, rejections);
  const requestsOf: typeof flowsOf = (phase, index) => {
    const nextRequest = requestSource(phase, index, session, rejections);
    return (plannedMs, n) => tracker.send(nextRequest(n), plannedMs);
  };
  /** When the latest phase began, and when every schedule so far will have ended. */
  let [beganMs, endMs] = [0, 0];
  let sending = 0;

  const whenSent = (action: () => void): void => tracker.when(() => sending === 0, action);
  const settle = (): void =>
    tracker.when(
      () => sending + tracker.open === 0,
      () => done('settled'),
    );

  const sendPhase = (startMs: number, phase: Phase, index: number, prepared?: PreparedFlow[]): void => {
    const { clients } = phase;
    [beganMs, endMs] = [startMs, Math.max(endMs, roundMs(startMs + (clients ? 0 : lengthMs(phase))))];
    sending++;
    clock.at(startMs, () => journal.record({ type: 'phase-began', atMs: startMs, phase: index }));
    const send = isFlow(phase) ? flowsOf(phase, index, prepared) : requestsOf(phase, index);
    const sent = (doneMs: number): void => {
      endMs = Math.max(endMs, doneMs);
      sending--;
      tracker.notifyWaiters();
    };
    if (clients) clock.atEndOfInstant(startMs, () => sendAsClients(context, { ...phase, clients }, index, send, sent));
    else if (phase.sequential) sendInSequence(context, phase, startMs, send, sent);
    else pace(clock, phase, startMs, send, sent, phase.until && goesOn[phase.until]);
    if (plan.load[index + 1]?.overlaps) clock.at(startMs, () => startPhase(index + 1, beganMs));
    else whenSent(() => startPhase(index + 1, endMs));
  };

  const prepareAndSend = (startMs: number, phase: Phase, index: number): void => {
    if (phase.lastStepOnly)
      clock.at(startMs, () => prepareFlows(context, phase, (flows) => sendPhase(clock.nowMs(), phase, index, flows)));
    else sendPhase(startMs, phase, index);
  };

  const warmUpAndSend = (startMs: number, phase: Phase, index: number): void => {
    const hasAnswered = tracker.answered > 0 && phase.start.on !== 'restarted';
    if (phase.warmUpMs && !hasAnswered)
      clock.at(startMs, () => warmUp(context, phase, () => prepareAndSend(clock.nowMs(), phase, index)));
    else prepareAndSend(startMs, phase, index);
  };

  const startPhase = (index: number, notBeforeMs: number): void => {
    const phase = plan.load[index];
    if (!phase) {
      settle();
      return;
    }
    starts.await(
      phase.start,
      notBeforeMs,
      (start) => {
        if (start === 'never-ready') done(start);
        else if (start === 'no-event') settle();
        else if (phase.start.on !== 'restarted' || plan.login.length === 0) warmUpAndSend(start, phase, index);
        // A session that was kept in memory has gone with its worker.
        else clock.at(start, () => logInNow(() => warmUpAndSend(clock.nowMs(), phase, index)));
      },
      phase.overlaps ? endMs : 0,
    );
  };

  const logInNow = (then: () => void): void => {
    const replica = replicaSet.live.find(isServing);
    if (replica) logInAfterOutage(context, replica, then, () => done('never-logged-in'));
    else done('never-ready');
  };

  const begin = (): void => startPhase(0, clock.nowMs());
  if (plan.login.length === 0 && !beforeLoad) startPhase(0, 0);
  else
    new PhaseStarts(context).await({ on: 'ready', afterMs: 0 }, 0, (start) =>
      typeof start === 'number' ? logInNow(() => (beforeLoad ? beforeLoad(begin) : begin())) : done('never-ready'),
    );
}
