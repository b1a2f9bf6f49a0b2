import { keysGiven, section } from '../../config/objects.js';
import { integer, oneOf } from '../../config/scalars.js';
import { commandOf } from '../../launchers/command.js';
import { checkOneLauncher, PROGRAM_KEYS, programOf } from '../../launchers/program.js';
import { longestStopMs } from '../../supervisor/stop.js';
import { env } from '../../supervisor/worker-schema.js';
import type { FaultType } from '../fault-type.js';
import { type Rollout, rollOut } from '../shared/rollout.js';

const keys = {
  strategy: oneOf(['rolling', 'recreate']).optional().describe('Of a deploy. By default, rolling.'),
  surge: integer(0).optional().describe('How many replicas a rolling deploy may add. By default 1.'),
  unavailable: integer(0).optional().describe('How many it may be short of. By default 0.'),
  to: section({
    command: PROGRAM_KEYS.command,
    ...(PROGRAM_KEYS as Omit<typeof PROGRAM_KEYS, 'command'>),
    env: env.optional(),
  })
    .optional()
    .describe('What the new replicas run, if not the same.'),
};

export const deploy: FaultType<typeof keys, Rollout> = {
  keys,
  check(settings, addIssue) {
    const { strategy, surge, unavailable, to } = settings;
    if (surge === 0 && !unavailable)
      addIssue('leaves no room to replace anything. Raise it, or add unavailable: 1.', 'surge');
    for (const key of strategy === 'recreate' ? keysGiven(settings, ['surge', 'unavailable']) : [])
      addIssue('applies only to a rolling deploy. Remove it.', key);
    checkOneLauncher(to ?? {}, (message, key) => addIssue(message, 'to', key));
  },
  plan: ({ to = {}, strategy, surge = 1, unavailable = 0 }, { stop, worker }) => ({
    to: { program: programOf(to) ?? worker.program, env: { ...worker.env, ...to.env } },
    stop,
    rolling: strategy === 'recreate' ? undefined : { surge, unavailable },
  }),
  signalReason: 'stop',
  replacesReplicas: true,
  endsWorker: () => true,
  needs({ to }, faultPath, worker) {
    const path = [...faultPath, 'to'];
    const command = to.program === worker.program ? undefined : commandOf(to.program);
    return { laterVersions: [{ ...to, path }], commands: command === undefined ? [] : [{ path, command }] };
  },
  inject: (rollout, _, context, done) => rollOut(context, rollout, done),
  maxDurationMs: ({ stop }, { worker }) => (longestStopMs(stop) + worker.ready.timeoutMs) * (worker.replicas + 1),
};
