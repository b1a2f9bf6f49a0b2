import { positiveDuration, signal } from '../../../core/config/scalars.js';
import type { ProcessInfo } from '../../../core/history/events.js';
import { mapDefined, ms } from '../../../core/primitives/amounts.js';
import { recordNow } from '../../../core/world/record-now.js';
import { type FaultType, NO_PROCESS } from '../fault-type.js';
import { type SignalPlan, sendSignal } from '../shared/send-signal.js';

const POLL_MS = 200;
const WITHIN_MS = 10_000;

const keys = {
  signal: signal.optional(),
  within: positiveDuration
    .optional()
    .describe('How long a reload has to replace the workers. By default 10s, and a service is not waited for.'),
};

/** Completed when the worker's children have been replaced, or their time is over. */
export const reload: FaultType<typeof keys, SignalPlan & { readonly withinMs?: number }> = {
  keys,
  plan: ({ signal = 'SIGHUP', within }) => ({
    signal,
    target: 'main',
    reason: 'signal',
    withinMs: mapDefined(within, ms),
  }),
  signalReason: 'signal',
  inject(planned, replica, _, done, { service }) {
    // No finding depends on what becomes of a service's processes.
    if (service !== undefined && planned.withinMs === undefined)
      return sendSignal(replica, planned, done, () => done());
    const { withinMs = WITHIN_MS } = planned;
    if (!replica?.world.survey)
      return done(replica ? 'only a worker that is sent requests can be watched' : NO_PROCESS);
    const { clock, survey } = replica.world;
    survey(({ processes: before }) => {
      if (before.some(({ unseen }) => unseen))
        return done("the container's processes cannot be seen, so neither can a reload");
      sendSignal(replica, planned, done, (generation, beganMs) => {
        const poll = (): void =>
          survey(({ processes: after }) => {
            const change = workerChange(before, after);
            const replaced = change.started > 0 && change.ended > 0 && change.kept === 0;
            if (!replaced && generation.running && clock.nowMs() < beganMs + withinMs)
              return void clock.after(POLL_MS, poll);
            recordNow(replica.world, 'reload-ended', { generation: generation.number, beganMs, replaced, ...change });
            done();
          });
        clock.after(POLL_MS, poll);
      });
    });
  },
  maxDurationMs: ({ withinMs = WITHIN_MS }) => withinMs,
};

/** `kept` counts old processes that are like a new one: a master or a helper of another sort may stay. */
function workerChange(
  before: readonly ProcessInfo[],
  after: readonly ProcessInfo[],
): Record<'started' | 'ended' | 'kept', number> {
  const isIn = (list: readonly ProcessInfo[], { pid }: ProcessInfo): boolean => list.some((each) => each.pid === pid);
  const started = after.filter((each) => !isIn(before, each));
  const isWorker = ({ name, parentPid, listening }: ProcessInfo): boolean =>
    started.some((each) => each.name === name && each.parentPid === parentPid && each.listening === listening);
  return {
    started: started.length,
    ended: before.filter((each) => !isIn(after, each)).length,
    kept: after.filter((each) => isIn(before, each) && isWorker(each)).length,
  };
}
