import { keysGiven, section } from '../../../core/config/objects.js';
import { nonEmptyText, signal } from '../../../core/config/scalars.js';
import { ms } from '../../../core/primitives/amounts.js';
import { commandOf } from '../../launchers/command.js';
import { checkOneLauncher, PROGRAM_KEYS, programOf } from '../../launchers/program.js';
import { deployKeys } from '../../supervisor/schema.js';
import { longestStopMs } from '../../supervisor/stop.js';
import { env } from '../../supervisor/worker-schema.js';
import type { FaultType } from '../fault-type.js';
import { type Rollout, rollOut } from '../shared/rollout.js';
import { atOnceKey } from '../shared/send-signal.js';

const keys = {
  ...deployKeys,
  stopDuring: nonEmptyText
    .optional()
    .describe('The first stop waits until an old replica is sent a request of this route.'),
  atOnce: atOnceKey,
  to: section({
    command: PROGRAM_KEYS.command,
    ...(PROGRAM_KEYS as Omit<typeof PROGRAM_KEYS, 'command'>),
    env: env.optional(),
    stopSignal: signal.optional().describe('What asks the new replicas to stop, in place of supervisor.stop.signal.'),
  })
    .optional()
    .describe('What the new replicas run, if not the same.'),
};

export const deploy: FaultType<typeof keys, Rollout> = {
  keys,
  check(settings, addIssue) {
    const { strategy, to } = settings;
    for (const key of strategy === 'recreate' ? keysGiven(settings, ['surge', 'unavailable']) : [])
      addIssue('applies only to a rolling deploy. Remove it.', key);
    checkOneLauncher(to ?? {}, (message, key) => addIssue(message, 'to', key));
  },
  plan({ to = {}, stopDuring, atOnce, ...own }, { stop, worker, deploy }) {
    const { strategy, surge = 1, unavailable = 0, minReady = '0' } = { ...deploy, ...own };
    return {
      to: { program: programOf(to) ?? worker.program, env: { ...worker.env, ...to.env } },
      stopSignal: to.stopSignal,
      stop: { ...stop, atOnce },
      rolling: strategy === 'recreate' ? undefined : rollingLimits(surge, unavailable, worker.replicas),
      minReadyMs: ms(minReady),
      stopDuring,
    };
  },
  signalReason: 'stop',
  replacesReplicas: true,
  endsWorker: () => true,
  needs({ to }, faultPath, worker) {
    const path = [...faultPath, 'to'];
    const command = to.program === worker.program ? undefined : commandOf(to.program);
    return { laterVersions: [{ ...to, path }], commands: command === undefined ? [] : [{ path, command }] };
  },
  inject: (rollout, _, context, done) => rollOut(context, rollout, done),
  maxDurationMs: ({ stop, minReadyMs, stopDuring }, { worker }) =>
    (longestStopMs(stop) + minReadyMs + worker.ready.timeoutMs) * (worker.replicas + (stopDuring ? 2 : 1)),
};

/** Rounds percentages as Kubernetes does. If both come to 0, one replica may be unavailable. */
function rollingLimits(surge: number | string, unavailable: number | string, replicas: number): Rollout['rolling'] {
  const countOf = (amount: number | string): number =>
    typeof amount === 'number' ? amount : (Number.parseInt(amount, 10) * replicas) / 100;
  const [more, fewer] = [Math.ceil(countOf(surge)), Math.floor(countOf(unavailable))];
  return { surge: more, unavailable: more + fewer === 0 ? 1 : fewer };
}
