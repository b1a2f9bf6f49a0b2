import { problemAt } from '../../core/config/problems.js';
import { referencesInTexts, withReferencesFilled } from '../../core/config/secrets/references.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { experimentFrom } from '../../kinds/experiment/parse.js';

/** The experiment as a real run uses it, with the variables of `{fromEnv:NAME}` filled in. */
export function withVariables(experiment: Experiment): Experiment {
  const { settings, name, dir, placeOf, secrets } = experiment;
  const references = referencesInTexts(settings);
  if (references.length === 0) return experiment;
  const unset = references.filter(({ variable }) => !Object.hasOwn(process.env, variable));
  if (unset.length > 0)
    throw new BadInputError(
      unset.map(({ path, variable }) =>
        problemAt(experiment, path, `the variable ${variable} is not set. Export it first.`),
      ),
    );
  return experimentFrom({ value: withReferencesFilled(settings, process.env), placeOf }, name, dir, secrets);
}
