import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as z from 'zod';
import { readOverride } from '../../core/config/overrides.js';
import { mayHoldSecret } from '../../core/config/secrets/settings.js';
import { BadInputError, mapCollectingErrors } from '../../core/primitives/bad-input.js';
import { pathOfKey } from '../../core/primitives/key-path.js';
import { LANGUAGES } from '../../core/primitives/label.js';
import { readExperimentFile } from '../../storage/files/read-experiment.js';
import { NotSimulatedError } from '../../worlds/simulated/unsupported.js';
import { playgroundPage } from './page.node.js';
import type { PlayedExperiment } from './playground.js';
import { prepareExperiment } from './prepare.js';

const recipeSchema = z.object({
  /** `file` starts from the page's folder. An experiment without one is found by its name. */
  experiments: z.array(z.object({ name: z.string(), file: z.string().optional(), variations: z.array(z.string()) })),
  set: z.array(z.string()),
  profile: z.string().optional(),
  predict: z.union([z.string(), z.literal(true)]).optional(),
  language: z.enum(LANGUAGES),
});

/** What `playground` was asked for. The page holds it, so that `lessons` can write the page again. */
export type Recipe = z.output<typeof recipeSchema>;

export async function pageFrom(
  recipe: Recipe,
  pageFile: string,
  fileOf: (name: string) => string,
): Promise<{ readonly html: string; readonly experiments: readonly PlayedExperiment[] }> {
  const { set, profile, predict, language } = recipe;
  const fixed = [
    ...(profile === undefined ? [] : [readOverride(`supervisor.profile=${profile}`, { source: '--profile' })]),
    ...mapCollectingErrors(set, (assignment) => readOverride(assignment)),
  ];
  const experiments: PlayedExperiment[] = [];
  for (const { name, file, variations } of recipe.experiments) {
    const path = file === undefined ? fileOf(name) : resolve(dirname(pageFile), file);
    const prepared = await prepareExperiment({
      read: (overrides) => readExperimentFile(path, [...fixed, ...overrides]),
      variations,
      predicted: predict === true ? undefined : predict,
    }).catch(explainNotSimulated);
    experiments.push(prepared);
  }
  // Parsing gives the keys one order, so that a page that is written again has the same bytes.
  const published = mayHoldSecrets(recipe) ? undefined : recipeSchema.parse(recipe);
  return { html: playgroundPage({ language, predict: predict !== undefined, experiments }, published), experiments };
}

/** Undefined if the file is not a playground. One from an earlier release has no recipe. */
export function readPage(file: string): { readonly recipe?: Recipe } | undefined {
  const [, json] =
    /<script type="application\/json">(\{"playground":.*?)<\/script>/s.exec(readFileSync(file, 'utf8')) ?? [];
  if (json === undefined) return undefined;
  try {
    return { recipe: recipeSchema.parse(JSON.parse(json).recipe) };
  } catch {
    return {};
  }
}

function mayHoldSecrets({ set, experiments }: Recipe): boolean {
  return [...set, ...experiments.flatMap(({ variations }) => variations)].some((assignment) => {
    const [key = '', ...value] = assignment.split('=');
    return mayHoldSecret(pathOfKey(key), value.join('='));
  });
}

function explainNotSimulated(error: unknown): never {
  if (!(error instanceof NotSimulatedError)) throw error;
  const fix = 'A playground runs the simulator, so use worker.fixture or a model.';
  throw new BadInputError(
    error.problems.map((problem) => ({ ...problem, message: problem.message.replace('Leave out --sim.', fix) })),
  );
}
