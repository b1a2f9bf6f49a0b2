import * as z from 'zod';
import { LIMITS } from '../limits.js';
import { TARGETS } from '../vocabulary.js';
import { command, keysGiven, refuse, section } from './shapes.js';
import { duration, flag, oneOf, period, signal, whole, words } from './values.js';
import { env, fixture } from './worker.js';

const ACTION_KEYS = [
  'target',
  'signal',
  'for',
  'command',
  'patience',
  'strategy',
  'surge',
  'unavailable',
  'to',
] as const;
type ActionKey = (typeof ACTION_KEYS)[number];

const ACTIONS = ['stop', 'replace', 'kill', 'signal', 'freeze', 'run', 'deploy'] as const;

const KEYS_BY_ACTION: Record<(typeof ACTIONS)[number], { takes: ActionKey[]; needs?: [ActionKey, string] }> = {
  stop: { takes: ['target', 'signal', 'patience'] },
  replace: { takes: ['target', 'signal', 'patience'] },
  kill: { takes: ['target'] },
  signal: { takes: ['target', 'signal'], needs: ['signal', 'SIGHUP'] },
  freeze: { takes: ['target', 'for'], needs: ['for', '2s'] },
  run: { takes: ['command'], needs: ['command', '[./reload.sh]'] },
  deploy: { takes: ['strategy', 'surge', 'unavailable', 'to'] },
};

const conditions = {
  at: duration.optional().describe('This long after the start of load.'),
  inFlight: whole(1).optional().describe('This many requests are written and unanswered.'),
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
  do: oneOf(ACTIONS),
  when,
  ...timing,
  needsInFlight: flag.prefault(false).describe('The run is inconclusive unless the signal finds a request under way.'),
  replica: whole(1).optional().describe('Which worker it is done to. By default the first.'),
  target: oneOf(TARGETS).optional().describe('Who gets the signal.'),
  signal: signal.optional(),
  for: period.optional().describe('How long a freeze lasts.'),
  command: command.optional(),
  strategy: oneOf(['rolling', 'recreate']).optional().describe('Of a deploy. By default, rolling.'),
  surge: whole(0).optional().describe('How many replicas a rolling deploy may add. By default 1.'),
  unavailable: whole(0).optional().describe('How many it may be short of. By default 0.'),
  to: section({ command: command.optional(), fixture: fixture.optional(), env: env.optional() })
    .optional()
    .describe('What the new replicas run, if not the same.'),
  patience: period
    .optional()
    .describe('Cut the grace short once the worker has had no listener and no connection for this long.'),
})
  .superRefine((value, context) => {
    const { takes, needs } = KEYS_BY_ACTION[value.do];
    for (const key of keysGiven(value, ACTION_KEYS)) {
      if (!takes.includes(key)) refuse(context, `does not apply to "do: ${value.do}". Remove it.`, key);
    }
    if (value.surge === 0 && !value.unavailable)
      refuse(context, 'leaves no room to replace anything. Raise it, or add unavailable: 1.', 'surge');
    for (const key of value.strategy === 'recreate' ? keysGiven(value, ['surge', 'unavailable']) : []) {
      refuse(context, 'applies only to a rolling deploy. Remove it.', key);
    }
    if (value.to?.command && value.to.fixture)
      refuse(context, 'cannot stand beside fixture. Keep one of the two.', 'to', 'command');
    if (value.do === 'deploy' && (value.every ?? value.when.every) && !(value.times ?? value.when.times)) {
      refuse(context, 'a deploy that repeats needs a count. Add times: 2, for example.', 'do');
    }
    if (needs && value[needs[0]] === undefined) {
      refuse(context, `"${value.do}" needs "${needs[0]}". Add ${needs[0]}: ${needs[1]}, for example.`, 'do');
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
