import * as z from 'zod';
import { LIMITS } from '../../core/config/limits.js';
import { addIssue, keysGiven, section } from '../../core/config/objects.js';
import { duration, flag, integer, nonEmptyText, oneOf, positiveDuration } from '../../core/config/scalars.js';
import { serviceOfStep } from '../../core/world/steps.js';
import { serviceName } from '../services/schema.js';
import { FAULT_KEYS, FAULT_NAMES, faultType } from './registry.js';
import { step } from './step-schema.js';

const conditions = {
  at: duration.optional().describe('This long after the start of load.'),
  inFlight: z
    .union([oneOf(['all']), integer(1)])
    .optional()
    .describe('This many requests are written and unanswered. `all` is the whole of the first burst.'),
  read: integer(1).optional().describe('The worker has read this many of the requests in flight.'),
  responding: integer(1).optional().describe('This many responses have begun.'),
  answered: integer(1).optional().describe('This many requests have been answered.'),
  signalled: integer(1).optional().describe('This many signals have been sent.'),
  started: integer(1).optional().describe('This many `start` lines have been logged.'),
  done: integer(1).optional().describe('This many `done` lines have been logged.'),
  log: nonEmptyText.optional().describe("This text appears in the worker's output."),
  beforeStart: flag.optional().describe('The services are ready and prepared, and the worker has yet to be started.'),
  step: step.optional().describe('The worker is at one side of an exchange with a service, or of a change to a file.'),
};

// These read well both beside `when` and inside it, so both are accepted.
const timing = {
  after: duration.optional().describe('A wait between the trigger and the action.'),
  every: positiveDuration.optional().describe('Repeat the action at this period.'),
  times: integer(1, 100_000).optional().describe('How often to act in all. By default, until the load has settled.'),
};

const narrowing = {
  route: nonEmptyText
    .optional()
    .describe('With `answered` or `step`: count only this route of the mix, or this step of the flow.'),
  enqueued: flag.optional().describe('With `started` or `done`: wait also until the enqueue command has ended.'),
  nth: integer(1).optional().describe('With `log` or `step`: wait for this many such lines or steps.'),
};

const when = section({ ...conditions, ...narrowing, ...timing }).superRefine((value, context) => {
  const names = Object.keys(conditions) as (keyof typeof conditions)[];
  const given = keysGiven(value, names);
  if (given.length === 0) addIssue(context, `names no trigger. Add one of: ${names.join(', ')}.`);
  if (value.route !== undefined && (value.answered ?? value.step) === undefined)
    addIssue(context, 'applies only to "answered" and "step". Remove it.', 'route');
  if (value.nth !== undefined && (value.log ?? value.step) === undefined)
    addIssue(context, 'applies only to "log" and "step". Remove it.', 'nth');
  if (value.enqueued && (value.started ?? value.done) === undefined)
    addIssue(context, 'applies only to "started" and "done". Remove it.', 'enqueued');
  if (given.length > 1) addIssue(context, `has ${given.join(' and ')}. Keep one; "after" adds a wait to it.`);
});

const fault = section({
  do: oneOf(FAULT_NAMES),
  when,
  ...timing,
  needsInFlight: flag
    .prefault(false)
    .describe('The run is inconclusive unless the signal finds a request or an item under way.'),
  replica: integer(1).optional().describe('Which worker it is done to. By default the first.'),
  service: serviceName.optional().describe('Which service it is done to, in place of a worker.'),
  ...FAULT_KEYS,
})
  .superRefine((value, context) => {
    const { keys, requiredKeys = {}, check, replacesReplicas, actsOnConnections, fitsDiskStep } = faultType(value.do);
    const given = keysGiven<string>(value, Object.keys(FAULT_KEYS));
    for (const key of given)
      if (!(key in keys)) addIssue(context, `does not apply to "do: ${value.do}". Remove it.`, key);
    for (const [key, example] of Object.entries(requiredKeys))
      if (!given.includes(key))
        addIssue(context, `"${value.do}" needs "${key}". Add ${key}: ${example}, for example.`, 'do');
    check?.(value, (message, ...path) => addIssue(context, message, ...path));
    const label = value.when.step?.before ?? value.when.step?.after;
    const ofStep = label && serviceOfStep(label);
    if (label && !ofStep && (!fitsDiskStep || value.service !== undefined))
      addIssue(context, 'cannot come at a change to a file. Use a kill of the worker, or power-loss.', 'do');
    if (actsOnConnections && !label && value.service === undefined)
      addIssue(context, `"${value.do}" acts on the connections to a service. Add service: db, for example.`, 'do');
    if (actsOnConnections && ofStep && (value.service ?? ofStep) !== ofStep)
      addIssue(context, `differs from the step's service, ${ofStep}. Remove it.`, 'service');
    if (value.do === 'stop' && value.for !== undefined && value.service === undefined)
      addIssue(context, 'applies only to the stop of a service. Add service: db, for example, or use replace.', 'for');
    if (value.when.beforeStart === false) addIssue(context, 'can only be true.', 'when', 'beforeStart');
    if (value.when.beforeStart) {
      if ((value.do !== 'stop' && value.do !== 'cut') || value.service === undefined || value.for === undefined)
        addIssue(
          context,
          'makes a service late. Write { do: stop, service: db, for: 2s }, for example.',
          'when',
          'beforeStart',
        );
      for (const key of keysGiven({ ...value, ...value.when }, ['after', 'every', 'times']))
        addIssue(
          context,
          'cannot stand beside beforeStart. Remove it.',
          ...(key in value.when ? ['when', key] : [key]),
        );
      if (value.needsInFlight) addIssue(context, 'cannot stand beside beforeStart. Remove it.', 'needsInFlight');
    }
    if (value.service !== undefined) {
      if (faultType(value.do).dropsUnsynced)
        addIssue(context, "a power loss is of the worker's files alone. Use kill for a service.", 'service');
      if (replacesReplicas)
        addIssue(context, `a ${value.do} is of workers. Use replace to restart a service.`, 'service');
      for (const key of keysGiven(value, ['replica', 'patience', 'whileFrozen']))
        addIssue(context, 'applies to a worker, not to a service. Remove it.', key);
    }

    const { every = value.when.every, times = value.when.times } = value;
    if (replacesReplicas && every && !times)
      addIssue(context, `a ${value.do} that repeats needs a count. Add times: 2, for example.`, 'do');
    for (const key of keysGiven(value, ['after', 'every', 'times'])) {
      if (value.when[key] !== undefined) addIssue(context, 'is also given under "when". Keep one.', key);
    }
    if ((times ?? 1) > 1 && !every)
      addIssue(context, '"times" needs the period of the repeats. Add every: 1s, for example.');
  })
  .transform(({ when: { after, every, times, ...trigger }, ...rest }) => ({
    ...rest,
    when: trigger,
    after: rest.after ?? after ?? '0ms',
    every: rest.every ?? every,
    times: rest.times ?? times,
  }));

export const faults = z
  .array(fault)
  .max(LIMITS.faults, `is over the limit of ${LIMITS.faults} faults. Repeat one with "every".`)
  .nullish();

export type FaultSettings = z.output<typeof fault>;
