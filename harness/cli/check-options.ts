import { type Command, Option } from 'commander';
import {
  ALL_OPTIONS,
  CHECK_DEFAULTS,
  type GivenOptions,
  type OptionName,
  type OptionValues,
} from '../kinds/shared/check-options.js';
import * as option from './options.js';

const REPEATABLE: readonly (keyof OptionValues)[] = ['list', 'paths', 'headers', 'variables', 'findings'];
const PRESETS: Partial<Record<keyof OptionValues, string>> = {
  route: CHECK_DEFAULTS.ready,
  lag: CHECK_DEFAULTS.routingLag,
};
const SHARED: Partial<Record<OptionName, () => Option>> = { profile: option.profile, resultsDir: option.results };

const WITH_FLAGS = ALL_OPTIONS.filter(({ flag }) => flag);

export function addCheckOptions(check: Command): void {
  check.usage('[options] -- <command...>');
  for (const { name, type, usage, help } of WITH_FLAGS) {
    const flag = SHARED[name]?.() ?? new Option(usage, help).preset(PRESETS[type]);
    check.addOption(REPEATABLE.includes(type) ? flag.argParser(option.repeatable) : flag);
  }
  check.addOption(option.json());
}

/** commander names each value after its flag. */
export const givenOptions = (parsed: Readonly<Record<string, unknown>>): GivenOptions =>
  Object.fromEntries(
    WITH_FLAGS.map(({ name, usage }) => [name, parsed[new Option(usage).attributeName()]]).filter(
      ([, value]) => value !== undefined,
    ),
  );
