import type { Variables } from '../../../core/config/secrets/find.js';
import { envFileVariablesOf, ownVariablesOf } from '../importers/compose/environment.js';
import type { ConfigNode } from '../importers/shared/config-node.js';
import type { Stage } from '../importers/shared/dockerfile.js';
import type { Notes, Origin } from './notes.js';
import { taken, unsetVariable } from './text.js';

export interface Variable extends Origin {
  readonly name: string;
  readonly text: string;
  /** From the Dockerfile's ENV, so the built image has it already. */
  readonly isOfImage?: true;
}

/** The Dockerfile's ENV, under `env_file`, under `environment`. `given` are the project's variables. */
export function environmentOf(
  service: ConfigNode,
  serviceName: string,
  stage: Stage | undefined,
  given: Variables,
  notes: Notes,
): Variable[] {
  const ofFiles = envFileVariablesOf(service, given, {
    unset: unsetVariable,
    missing: (file, place) =>
      notes.add(
        'not-taken',
        { key: `${serviceName}.env_file`, place },
        `there is no ${taken(file)}. Make it, and run init again.`,
      ),
  });
  const all = [
    ...ofDockerfile(stage),
    ...ofFiles.map((each) => ({ ...each, key: each.name })),
    ...ownVariablesOf(service, given).map((each) => ({ ...each, key: `${serviceName}.environment.${each.name}` })),
  ];
  return [...new Map(all.map((each) => [each.name, { ...each, text: taken(each.text) }])).values()];
}

function ofDockerfile(stage: Stage | undefined): Variable[] {
  return Object.entries(stage?.env ?? {}).flatMap(([name, text = '']) => {
    const sets = new RegExp(`(^|\\s)${name}[=\\s]`);
    const instruction = stage?.instructions.findLast((each) => each.name === 'ENV' && sets.test(each.text));
    return instruction ? { name, text, key: `ENV ${name}`, place: instruction.place, isOfImage: true } : [];
  });
}
