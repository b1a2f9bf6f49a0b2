import { BadInputError } from '../../core/primitives/bad-input.js';
import { ALL_OPTIONS, type GivenOptions, type OptionName } from '../../kinds/shared/check-options.js';
import type { Subject } from './subject.js';

/** These are about the check itself, so they fit every subject. */
const OF_ANY_CHECK: readonly OptionName[] = [
  'command',
  'experiment',
  'ignore',
  'only',
  'skip',
  'accept',
  'save',
  'resultsDir',
];

/** An option that no drill reads would seem to have been tested. */
export function refuseUnfitOptions({ noun, takes }: Subject, given: GivenOptions): void {
  const problems = ALL_OPTIONS.flatMap(({ name, flag }) =>
    given[name] === undefined || OF_ANY_CHECK.includes(name) || takes(name)
      ? []
      : { place: { source: flag }, message: `does not apply to ${noun}. Remove it.` },
  );
  if (problems.length > 0) throw new BadInputError(problems);
}
