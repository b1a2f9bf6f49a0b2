import { z } from 'zod';
import { command, refuse, section } from './shapes.js';
import { duration, number, oneOf, period, signal, sizeLimit, urlPath, whole } from './values.js';

const delay = z.union([
  duration,
  z.array(duration).min(1, 'is empty. List the delays, such as [100ms, 200ms].'),
  section({ initial: period, factor: number(1, 1000).prefault(2), max: period.optional() }),
]);

export const restart = section({
  when: oneOf(['always', 'failure', 'never']).prefault('always').describe('Which exits lead to a restart.'),
  delay: delay.prefault('0').describe('One delay, a ladder whose last step repeats, or {initial, factor, max}.'),
  limit: whole(0).optional().describe('Give up at the exit after this many restarts.'),
  window: period.optional().describe('Only restarts this recent count toward the limit.'),
  resetAfter: period.optional().describe('A run this long takes the delay back to its first step.'),
}).superRefine(({ window, limit }, context) => {
  if (window !== undefined && limit === undefined)
    refuse(context, 'has no limit to apply to. Add limit: 5, for example.', 'window');
});

const stop = section({
  signal: signal.prefault('SIGTERM').describe('What asks the worker to stop.'),
  grace: duration.prefault('10s').describe('From the signal to SIGKILL.'),
  target: oneOf(['main', 'tree']).prefault('main').describe('Who gets the signal.'),
  preStop: z
    .union([duration, section({ command })])
    .optional()
    .describe('A wait, or a command, before the signal.'),
});

const memory = section({
  limit: sizeLimit.describe('Over this, SIGKILL.'),
  source: oneOf(['rss', 'reported']).prefault('rss').describe("The process tree's RSS, or the fixture's reports."),
  interval: period.prefault('100ms').describe('How often RSS is read.'),
});

const liveness = section({
  http: urlPath.prefault('/health').describe('A path that must answer with a status from 200 to 399.'),
  interval: period.prefault('1s').describe('From one probe to the next.'),
  timeout: period.prefault('1s').describe('A slower probe has failed.'),
  failures: whole(1).prefault(3).describe('Failed probes in a row after which the worker is stopped.'),
});

export const supervisor = section({
  restart: restart.prefault({}),
  stop: stop.prefault({}),
  memory: memory.optional(),
  liveness: liveness.optional(),
  routingLag: period.optional().describe('How long a balancer goes on sending after a stop has begun.'),
});

export type SupervisorSettings = z.output<typeof supervisor>;
