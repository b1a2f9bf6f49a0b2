import * as z from 'zod';
import { ACTION_KEYS, ACTION_NAMES, actionKind } from '../actions.js';
import { LIMITS } from '../limits.js';
import { keysGiven, refuse, section } from './shapes.js';
import { duration, flag, oneOf, period, whole, words } from './values.js';

const conditions = {
  at: duration.optional().describe('This long after the start of load.'),
  inFlight: z
    .union([oneOf(['all']), whole(1)])
    .optional()
    .describe('This many requests are written and unanswered. `all` is the whole of the first burst.'),
  read: whole(1).optional().describe('The worker has read this many of the requests in flight.'),
  responding: whole(1).optional().describe('This many responses have begun.'),
  answered: whole(1).optional().describe('This many requests have been answered.'),
  signalled: whole(1).optional().describe('This many signals have been sent.'),
  started: whole(1).optional().describe('This many `start` lines have been logged.'),
  done: whole(1).optional().describe('This many `done` lines have been logged.'),
  log: words.optional().describe("This text appears in the worker's output."),
};

// These read well both beside `when` and inside it, so both are accepted.
const timing = {
  after: duration.optional().describe('A wait between the trigger and the action.'),
  every: period.optional().describe('Repeat the action at this period.'),
  times: whole(1, 100_000).optional().describe('How often to act in all. By default, until the load has settled.'),
};

const when = section({ ...conditions, ...timing }).superRefine((value, context) => {
  const names = Object.keys(conditions) as (keyof typeof conditions)[];
  const given = keysGiven(value, names);
  if (given.length === 0) refuse(context, `names no trigger. Add one of: ${names.join(', ')}.`);
  if (given.length > 1) refuse(context, `has ${given.join(' and ')}. Keep one; "after" adds a wait to it.`);
});

const fault = section({
  do: oneOf(ACTION_NAMES),
  when,
  ...timing,
  needsInFlight: flag.prefault(false).describe('The run is inconclusive unless the signal finds a request under way.'),
  replica: whole(1).optional().describe('Which worker it is done to. By default the first.'),
  ...ACTION_KEYS,
})
  .superRefine((value, context) => {
    const { keys, needs = {}, check } = actionKind(value.do);
    const given = keysGiven<string>(value, Object.keys(ACTION_KEYS));
    for (const key of given)
      if (!(key in keys)) refuse(context, `does not apply to "do: ${value.do}". Remove it.`, key);
    for (const [key, example] of Object.entries(needs))
      if (!given.includes(key))
        refuse(context, `"${value.do}" needs "${key}". Add ${key}: ${example}, for example.`, 'do');
    check?.(value, (message, ...path) => refuse(context, message, ...path));
    if (value.do === 'deploy' && (value.every ?? value.when.every) && !(value.times ?? value.when.times)) {
      refuse(context, 'a deploy that repeats needs a count. Add times: 2, for example.', 'do');
    }
    for (const key of keysGiven(value, ['after', 'every', 'times'])) {
      if (value.when[key] !== undefined) refuse(context, 'is also given under "when". Keep one.', key);
    }
    if ((value.times ?? value.when.times ?? 1) > 1 && (value.every ?? value.when.every) === undefined) {
      refuse(context, '"times" needs the period of the repeats. Add every: 1s, for example.');
    }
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
