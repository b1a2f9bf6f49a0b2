import * as z from 'zod';
import { addIssue, command, section } from '../../core/config/objects.js';
import {
  duration,
  flag,
  integer,
  nonEmptyText,
  number,
  oneOf,
  positiveDuration,
  signal,
  sizeLimit,
  textLike,
  urlPath,
} from '../../core/config/scalars.js';
import { PROFILE_NAMES } from './profile.js';
import { grpcProbe } from './protocol-settings.js';
import { probeHeaders } from './worker-schema.js';

const delay = z.union([
  duration,
  z.array(duration).min(1, 'is empty. List the delays, such as [100ms, 200ms].'),
  section({ initial: positiveDuration, factor: number(1, 1000).prefault(2), max: positiveDuration.optional() }),
]);

const exits = z.array(
  textLike(/^(\d{1,3}|SIG[A-Z0-9]+|signal)$/, 'an exit code, a signal such as SIGTERM, or "signal" for any'),
);

export const restart = section({
  when: oneOf(['always', 'failure', 'never', 'success', 'signal'])
    .prefault('always')
    .describe('Which exits lead to a restart.'),
  delay: delay.prefault('0').describe('One delay, a ladder whose last step repeats, or {initial, factor, max}.'),
  limit: integer(0).optional().describe('Give up at the exit after this many restarts.'),
  window: positiveDuration.optional().describe('Only restarts this recent count toward the limit.'),
  counting: oneOf(['restarts', 'starts', 'failed-starts', 'short-runs'])
    .prefault('restarts')
    .describe('What the limit is a limit on.'),
  minUptime: positiveDuration.optional().describe('A run that is shorter than this is a short run, or a failed start.'),
  shortRunDelay: z
    .array(duration)
    .min(1, 'is empty. List the delays, such as [1s].')
    .optional()
    .describe('The ladder of delays after short runs in a row.'),
  cleanExits: exits.prefault(['0']).describe('The endings that are no failure.'),
  neverOn: exits.optional().describe('Endings that are never restarted.'),
  alwaysOn: exits.optional().describe('Endings that are restarted whatever `when` says.'),
  resetAfter: positiveDuration.optional().describe('A run this long takes the delay back to its first step.'),
}).superRefine(({ window, limit, counting, minUptime, shortRunDelay }, context) => {
  if (minUptime === undefined && (shortRunDelay || counting === 'failed-starts' || counting === 'short-runs')) {
    addIssue(context, 'does not say what a short run is. Add minUptime: 1s, for example.');
  }
  if (window !== undefined && limit === undefined)
    addIssue(context, 'has no limit to apply to. Add limit: 5, for example.', 'window');
});

const stop = section({
  signal: signal.prefault('SIGTERM').describe('What asks the worker to stop.'),
  grace: duration.prefault('10s').describe('From the signal to SIGKILL.'),
  target: oneOf(['main', 'group', 'tree']).prefault('main').describe('Who gets the signal.'),
  wake: flag.prefault(false).describe('Follow the signal with SIGCONT.'),
  kill: oneOf(['tree', 'main', 'none']).prefault('tree').describe('Who gets SIGKILL when the grace ends.'),
  watch: flag
    .optional()
    .describe('During a stop, survey the worker, poll its readiness, and probe it before the kill.'),
  preStopInGrace: flag
    .prefault(false)
    .describe('The time that the hook takes comes out of the grace, as in Kubernetes.'),
  preStopCut: flag.optional().describe('A wait that is longer than the grace is cut short, as under systemd.'),
  preStop: z
    .union([duration, section({ command })])
    .optional()
    .describe('A wait, or a command, before the signal.'),
});

const memory = section({
  limit: sizeLimit.describe('Over this, SIGKILL.'),
  source: oneOf(['rss', 'pss', 'main-rss', 'reported'])
    .prefault('rss')
    .describe("The RSS or the PSS of the tree, the RSS of the main process, or the fixture's reports."),
  action: oneOf(['kill', 'stop']).prefault('kill').describe('SIGKILL, or an ordinary stop.'),
  interval: positiveDuration
    .prefault('100ms')
    .describe("How often memory is read. A hard limit is held against the kernel's peak too."),
});

const probeKeys = {
  interval: positiveDuration.prefault('1s').describe('From one probe to the next.'),
  timeout: positiveDuration.prefault('1s').describe('A slower probe has failed.'),
  initialDelay: duration.optional().describe('No probe before this long after the spawn.'),
};

const restartingProbeKeys = {
  http: urlPath.prefault('/health').describe('A path that must answer with a status from 200 to 399.'),
  grpc: grpcProbe,
  headers: probeHeaders,
  ...probeKeys,
  failures: integer(1).prefault(3).describe('Failed probes in a row after which the worker is stopped.'),
};

const liveness = section({
  ...restartingProbeKeys,
  begins: oneOf(['ready', 'started'])
    .optional()
    .describe('Once the worker is ready, by default; or once it is spawned and has passed any start-up probe.'),
});

const readiness = section({
  ...probeKeys,
  failures: integer(1).prefault(3).describe('Failed probes in a row after which the worker gets no more requests.'),
  successes: integer(1).prefault(1).describe('Good probes in a row after which the worker gets requests.'),
});

const percentage = textLike(/^\d{1,4}%$/, 'a whole number, or a percentage such as 25%');

export const deployKeys = {
  strategy: oneOf(['rolling', 'recreate']).optional().describe('Of a deploy. By default, rolling.'),
  surge: z
    .union([integer(0), percentage])
    .optional()
    .describe('How many replicas a rolling deploy may add, or a percentage, rounded up. By default 1.'),
  unavailable: z
    .union([integer(0), percentage])
    .optional()
    .describe('How many it may be short of, or a percentage, rounded down. By default 0.'),
  minReady: duration.optional().describe('How long a new replica must have been ready before it counts.'),
};

export const profile = oneOf(PROFILE_NAMES);

const importKeys = section({
  file: nonEmptyText,
  service: nonEmptyText.optional().describe('Which container, service, program or app, where there are several.'),
  runHooks: flag.prefault(false).describe('Run the stop hook that the file names.'),
});
export const from = z.union([nonEmptyText, importKeys]);
export type From = z.output<typeof importKeys>;

export const supervisor = section({
  profile: profile.optional().describe("A platform's defaults, under the keys given here."),
  from: from
    .optional()
    .describe('A manifest, Dockerfile, Compose file, unit file, or supervisord or pm2 config to take settings from.'),
  survivors: oneOf(['leave', 'kill'])
    .prefault('leave')
    .describe('What becomes of descendants when the main process exits.'),
  stopAtEnd: flag
    .optional()
    .describe('When the run is over, send the stop signal before SIGKILL, so that the worker can clean up.'),
  restart: restart.prefault({}),
  stop: stop.prefault({}),
  memory: memory.optional(),
  liveness: liveness.optional(),
  startup: section(restartingProbeKeys).optional().describe('A probe that must pass once before the others begin.'),
  readiness: readiness
    .optional()
    .describe('Go on probing worker.ready.http, so that a replica can leave the balancer.'),
  deploy: section(deployKeys).optional().describe('The defaults of every deploy fault.'),
  routingLag: positiveDuration.optional().describe('How long a balancer goes on sending after a stop has begun.'),
});

export type SupervisorSettings = z.output<typeof supervisor>;
