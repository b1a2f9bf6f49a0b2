/** Lays the options that were given over those of an experiment's `check:` section. */

import { relative, resolve } from 'node:path';
import { problemAt } from '../../core/config/problems.js';
import { BadInputError, type Problem } from '../../core/primitives/bad-input.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { ALL_OPTIONS, type GivenOptions, optionSetting } from '../../kinds/shared/check-options.js';
import { spellingsOf } from '../../kinds/shared/check-section.js';

/**
 * Calls `use` with all the options, and puts its problems with those of the section at their lines. An option that `given`
 * has with no value was turned off.
 */
export function withSection<Given extends GivenOptions, Result>(
  given: Given,
  experiment: Experiment | undefined,
  use: (options: Given) => Result,
): Result {
  if (!experiment?.check) return use(given);
  const { check, dir } = experiment;
  const taken = ALL_OPTIONS.flatMap((option) =>
    spellingsOf(option).flatMap((key) =>
      check[key] === undefined || option.name in given ? [] : { ...option, key, value: check[key] },
    ),
  );
  // A path in a file starts from that file's folder.
  const found = (path: unknown): string => relative('.', resolve(dir, String(path)));
  const values = taken.map(({ name, type, value }) => [
    name,
    type === 'file' ? found(value) : type === 'paths' ? [value].flat().map(found) : value,
  ]);
  // Each header or variable is a setting of its own, and the last of a name counts.
  const headers = given.headers && [check.headers ?? check.header ?? [], given.headers].flat();
  const env = given.env && [check.env ?? [], given.env].flat();

  const placed = (problem: Problem): Problem => {
    const { place, key = '', message } = problem;
    const option = taken.find(
      ({ flag }) => flag === (place?.source === 'check' ? optionSetting(key)?.flag : place?.source),
    );
    return option ? problemAt(experiment, ['check', option.key], message) : problem;
  };
  try {
    return use({ ...Object.fromEntries(values), ...given, ...(headers && { headers }), ...(env && { env }) });
  } catch (error) {
    throw error instanceof BadInputError ? new BadInputError(error.problems.map(placed)) : error;
  }
}
