import type { StopReason } from '../../core/history/events.js';
import type { Cancellable } from '../../core/world/clock.js';
import { recordNow } from '../../core/world/record-now.js';
import { recordSurvey } from '../../core/world/survey.js';
import type { World } from '../../core/world/world.js';
import type { Generation } from './generation.js';
import type { StopPolicy } from './policy.js';

/** A survey takes about 10 ms, so it starts this early in order not to delay the SIGKILL. */
const SURVEY_LEAD_MS = 30;

/** Pre-stop hook, signal, grace, SIGKILL. A stop that is already under way is joined. */
export function stopGeneration(
  world: World,
  generation: Generation,
  policy: StopPolicy,
  reason: StopReason,
  done: () => void,
): void {
  const { clock } = world;
  const stopped = (): boolean =>
    policy.target === 'tree' && policy.kill === 'tree' ? generation.state === 'gone' : !generation.running;
  const timers: Cancellable[] = [];
  generation.when(stopped, () => {
    for (const timer of timers) timer.cancel();
    done();
  });
  if (stopped() || generation.stopReason !== undefined) return;

  const beganMs = clock.nowMs();
  const endGrace = (): void => {
    if (policy.kill !== 'none') generation.signal('SIGKILL', policy.kill, 'grace');
    else {
      generation.pastGrace = true;
      recordNow(world, 'overdue', { generation: generation.number });
      generation.notifyWaiters();
    }
  };
  const startGrace = (signalledMs: number): void => {
    const graceMs = graceLeftMs(policy, signalledMs - beganMs);
    const deadlineMs = signalledMs + graceMs;
    timers.push(
      clock.at(deadlineMs - Math.min(SURVEY_LEAD_MS, graceMs / 2), () => recordSurvey(world, 'deadline')),
      clock.at(deadlineMs, endGrace),
    );
  };
  const signal = (): void => {
    generation.treeStopping = policy.target === 'tree';
    generation.signal(policy.signal, policy.target, reason, ({ atMs }) => {
      if (stopped()) return;
      startGrace(atMs);
      if (policy.atOnce) recordSurvey(world, 'signal');
    });
    if (policy.wake) generation.signal('SIGCONT', policy.target, 'thaw');
  };
  const sendSignal = (): void => {
    if (stopped()) return;
    // The worker must have had its turn to read what was sent to it, as it has during a survey.
    if (policy.atOnce) clock.after(0, () => world.processes.whenIdle(generation.number, signal));
    else recordSurvey(world, 'signal', signal);
  };

  generation.stopReason = reason;
  recordNow(world, 'stopping', { generation: generation.number, reason });
  runPreStop(world, generation, policy, sendSignal);
}

export function longestStopMs({ graceMs, preStop = { waitMs: 0 } }: StopPolicy): number {
  return graceMs + ('waitMs' in preStop ? preStop.waitMs : graceMs);
}

/** The kubelet takes the hook's whole seconds from the grace, and always leaves this much. */
const LEAST_GRACE_AFTER_HOOK_MS = 2000;

function graceLeftMs({ graceMs, preStop, preStopInGrace }: StopPolicy, hookMs: number): number {
  return preStop && preStopInGrace
    ? Math.max(LEAST_GRACE_AFTER_HOOK_MS, graceMs - Math.floor(hookMs / 1000) * 1000)
    : graceMs;
}

/** A hook that fails, or outlasts the grace, does not hold up the stop. */
function runPreStop({ clock, processes }: World, generation: Generation, policy: StopPolicy, done: () => void): void {
  const { preStop, graceMs } = policy;
  const isCut = policy.preStopCut && policy.kill !== 'none';
  if (preStop === undefined) {
    done();
  } else if ('waitMs' in preStop) {
    clock.after(policy.preStopInGrace || isCut ? Math.min(preStop.waitMs, graceMs) : preStop.waitMs, done);
  } else {
    let finished = false;
    const finish = (): void => {
      if (finished) return;
      finished = true;
      done();
    };
    clock.after(graceMs, finish);
    processes.run(preStop.command, generation.number, finish);
  }
}
