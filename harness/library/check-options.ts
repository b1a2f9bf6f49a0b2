/** Reads the options of `check` as a program gives them, into the same request as the command line makes. */

import * as z from 'zod';
import type { CheckRequest } from '../commands/check/plan.js';
import type { ProtocolName } from '../core/history/events.js';
import { BadInputError } from '../core/primitives/bad-input.js';
import type { ProfileName } from '../engine/supervisor/profile.js';
import type { WorkerSettings } from '../engine/supervisor/worker-schema.js';
import type { FindingCode } from '../kinds/experiment/names.js';
import {
  ALL_OPTIONS,
  CHECK_DEFAULTS,
  type CHECK_OPTIONS,
  type GivenOptions,
  type OptionValues,
} from '../kinds/shared/check-options.js';
import { type Experiment as Handle, load } from './load.js';
import { ABORT_SIGNAL, BOOLEAN, optionProblem, readOptions, STRING, STRINGS, unknownOptions } from './read-options.js';
import type { ExperimentSettings } from './settings.js';

const DURATION = 'a duration with its unit, such as "5s"';

const oneOrMore = z.union([STRING, STRINGS]).transform((given): readonly string[] => [given].flat());

const textOrSwitch = <IfTrue extends string | true>(
  wanted: string,
  ifTrue: IfTrue,
): z.ZodType<string | IfTrue | undefined, string | boolean> =>
  z
    .union([STRING, BOOLEAN])
    .transform((given) => (typeof given === 'string' ? given : given ? ifTrue : undefined))
    .describe(`${wanted}, or true`);

const textOrFromEnv = z.union([
  STRING,
  z.object({ fromEnv: z.string().regex(/^\S+$/) }).transform(({ fromEnv }) => `{fromEnv: ${fromEnv}}`),
]);

/** A mapping, as the flags that would give it. */
const asLines =
  (separator: string) =>
  (all: Record<string, string | undefined>): string[] =>
    Object.entries(all).flatMap(([name, value]) => (value === undefined ? [] : `${name}${separator}${value}`));

/** Only the compiler knows the names. Planning the check refuses a wrong one, with a suggestion. */
const named = <Name extends string>(): z.ZodType<Name, Name> => STRING as z.ZodType as z.ZodType<Name, Name>;

const SCHEMAS = {
  text: STRING,
  file: STRING,
  duration: STRING.describe(DURATION),
  switch: BOOLEAN.transform((on) => on || undefined).describe('true or false'),
  list: STRINGS,
  paths: oneOrMore.describe('a path, or an array of paths'),
  command: oneOrMore.describe("an array of strings such as ['node', 'server.js'], or a string"),
  headers: z
    .record(z.string().regex(/^[^:]+$/), textOrFromEnv.optional())
    .transform(asLines(': '))
    .describe("an object such as { Accept: 'text/html', Authorization: { fromEnv: 'TOKEN' } }"),
  variables: z
    .record(z.string().regex(/^[^=]+$/), textOrFromEnv.optional())
    .transform(asLines('='))
    .describe("an object such as { DATA_DIR: '{dir}', TOKEN: { fromEnv: 'TEST_TOKEN' } }"),
  findings: z.array(named<FindingCode>()).readonly().describe('an array of strings'),
  port: z.union([z.number(), STRING]).transform(String).describe('a number'),
  protocol: named<ProtocolName>(),
  profile: named<ProfileName>(),
  route: textOrSwitch('a path', CHECK_DEFAULTS.ready),
  lag: textOrSwitch(DURATION, CHECK_DEFAULTS.routingLag),
  probe: textOrSwitch('a path', true),
  // Loading it says what is wrong with it.
  experiment: z.custom<Handle | ExperimentSettings | string | URL>(),
} satisfies { [Type in keyof OptionValues]: z.ZodType<OptionValues[Type] | undefined> };

type Table = typeof CHECK_OPTIONS;
type TableOptions = { readonly [Name in keyof Table]?: z.input<(typeof SCHEMAS)[Table[Name]['type']]> };

export interface CheckOptions extends TableOptions {
  /** Aborting ends the check, which then resolves with the drills so far, and cannot pass. */
  readonly signal?: AbortSignal;
}

const SHAPE = {
  ...Object.fromEntries(ALL_OPTIONS.map(({ name, type }) => [name, SCHEMAS[type]])),
  signal: ABORT_SIGNAL.describe('an AbortSignal. The signal that stops the server is stopSignal'),
};

export function readCheckOptions(options: CheckOptions): {
  readonly request: CheckRequest;
  readonly resultsDir: string;
  readonly signal?: AbortSignal;
} {
  const read: GivenOptions & Pick<CheckOptions, 'signal'> = readOptions(options, SHAPE);
  const { resultsDir = 'results', signal, command, experiment, ...given } = read;
  const problems = unknownOptions(options, Object.keys(SHAPE), 'check');
  const namesServer = (command ?? given.image) !== undefined;
  if (!namesServer && experiment === undefined)
    problems.push(optionProblem('command', `is missing. Give ${SCHEMAS.command.description}.`));
  if (namesServer && experiment !== undefined)
    problems.push(
      optionProblem(
        'experiment',
        `cannot stand beside ${given.image ? 'image' : 'command'}, since it names the worker. Keep one of the two.`,
      ),
    );
  if (problems.length > 0) throw new BadInputError(problems);

  const base = experiment === undefined ? undefined : load(experiment, {}).experiment;
  if (base?.kind === 'http') refuseTurningOff(options, base.settings.worker);
  return { request: { ...given, command: command ?? [], experiment: base }, resultsDir, signal };
}

/** An option can only add to an experiment's worker, so `false` would be ignored. */
function refuseTurningOff(given: CheckOptions, { pid1, tls, effects, ready }: WorkerSettings): void {
  const isOn = { pid1, tls, effects, ready: ready.http ?? ready.grpc };
  const problems = (['pid1', 'tls', 'effects', 'ready'] as const)
    .filter((option) => given[option] === false && isOn[option])
    .map((option) =>
      optionProblem(option, `cannot turn off the experiment's worker.${option}. Change the experiment.`),
    );
  if (problems.length > 0) throw new BadInputError(problems);
}
