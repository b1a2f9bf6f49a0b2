/** An experiment's `check:` section. Its keys come from the table of options. */

import * as z from 'zod';
import { addIssue, keysGiven, section } from '../../core/config/objects.js';
import { duration, flag, integer, nonEmptyText, oneOf, text } from '../../core/config/scalars.js';
import { PROTOCOL_NAMES } from '../../core/history/events.js';
import { headers } from '../../engine/load/request-schema.js';
import { env } from '../../engine/supervisor/worker-schema.js';
import { ALL_OPTIONS, CHECK_DEFAULTS, type OptionName, type OptionValues } from './check-options.js';

/** The options that the section cannot hold, and what to do instead. */
const REFUSED: Partial<Record<OptionName, string>> = {
  command: 'Write it under worker.',
  image: 'Write it under worker.',
  experiment: 'To build on another file, use include.',
  accept: 'Every check would then accept what it finds. Give --accept on the command line.',
  save: 'Give --save on the command line.',
  resultsDir: 'Give --results on the command line.',
};

/** These say how the command gives its answer, so they are no options of the check itself. */
const OUTPUT_FLAGS = ['json', 'junit', 'markdown', 'verbose'];

const oneOrMore = (item: z.ZodType<string>) =>
  z.union([item, z.array(item).min(1, 'is empty. List at least one, or remove the key.')]).transform(asList);
const asList = (given: string | string[]): string[] => [given].flat();

/** `true` stands for the flag with no value. */
const valueOrSwitch = (value: z.ZodType<string>, ifTrue: string | true) =>
  z.union([flag.transform((on) => (on ? ifTrue : undefined)), value]);
const textOrSwitch = (ifTrue: string | true) => valueOrSwitch(nonEmptyText, ifTrue);

/** A mapping, as the flags that would give it. */
const asLines =
  (separator: string) =>
  (all: Record<string, string | { fromEnv: string }>): string[] =>
    Object.entries(all).map(
      ([name, value]) => `${name}${separator}${typeof value === 'string' ? value : `{fromEnv: ${value.fromEnv}}`}`,
    );

/** As with a flag, the names and limits of values are checked when the drills are planned. */
const SCHEMAS: { readonly [Type in keyof OptionValues]: z.ZodType<OptionValues[Type] | undefined> } = {
  text,
  file: nonEmptyText,
  duration,
  switch: flag.transform((on) => on || undefined),
  list: oneOrMore(nonEmptyText),
  paths: oneOrMore(nonEmptyText),
  command: z.never(),
  headers: z.union([headers.transform(asLines(': ')), oneOrMore(nonEmptyText)]),
  variables: z.union([env.transform(asLines('=')), oneOrMore(nonEmptyText)]),
  findings: z.union([nonEmptyText, z.array(nonEmptyText)]).transform(asList),
  port: integer(1, 65_535).transform(String),
  protocol: oneOf(PROTOCOL_NAMES),
  profile: nonEmptyText,
  route: textOrSwitch(CHECK_DEFAULTS.ready) as z.ZodType<string | undefined>,
  lag: valueOrSwitch(duration, CHECK_DEFAULTS.routingLag) as z.ZodType<string | undefined>,
  probe: textOrSwitch(true),
  experiment: z.never(),
};

/** An option goes by its name in the library, and by its flag without the dashes. */
export const spellingsOf = ({ name, flag }: { readonly name: string; readonly flag: string }): string[] => [
  ...new Set([name, flag.slice(2) || name]),
];

export type CheckSection = Readonly<Record<string, unknown>>;

export function checkSection(): z.ZodType<CheckSection> {
  const held = ALL_OPTIONS.filter(({ name }) => !REFUSED[name]);
  const keys = held.flatMap((option) =>
    spellingsOf(option).map((key) => [key, SCHEMAS[option.type].optional().describe(`As ${option.flag}.`)]),
  );
  const withoutRefused = (input: unknown, context: z.RefinementCtx): unknown => {
    for (const option of ALL_OPTIONS.filter(({ name }) => REFUSED[name]))
      for (const key of keysGiven(Object(input), spellingsOf(option)))
        addIssue(context, `cannot be set under check. ${REFUSED[option.name]}`, key);
    for (const key of keysGiven(Object(input), OUTPUT_FLAGS))
      addIssue(context, `cannot be set under check. Give --${key} on the command line.`, key);
    return input;
  };
  const options = section<Record<string, z.ZodType>>(Object.fromEntries(keys)).superRefine((given, context) => {
    for (const option of held) {
      const [first, second] = keysGiven(given, spellingsOf(option));
      if (second) addIssue(context, `is another name for ${first}. Keep one of the two.`, second);
    }
  });
  return z.preprocess(withoutRefused, options);
}
