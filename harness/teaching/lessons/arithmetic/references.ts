import { BadInputError, isValid } from '../../../core/primitives/bad-input.js';
import { isMapping, pathOfKey, valueAt } from '../../../core/primitives/key-path.js';
import { metricAmountOf } from '../../../core/primitives/units.js';
import { dependenceOf } from '../dagger.js';
import { type Dependence, type Figure, overridesOf, readFigure, type Sources } from '../figures.js';
import type { MarkerOptions } from '../marker-words.js';
import { columnOfSites, isSiteTable, sitesOf } from '../site-tables.js';
import type { Value } from './operations.js';

/** What `NAME.FIGURE` stands for in an expression. */
export interface Reference {
  /** One value, or the two ends of a real range. */
  readonly ends: readonly Value[];
  readonly dependsOn?: Dependence;
}

export async function readReference(text: string, options: MarkerOptions, sources: Sources): Promise<Reference> {
  try {
    return await readNamed(text, options, sources);
  } catch (error) {
    const subtraction = error instanceof BadInputError && asSubtraction(text, sources);
    if (!subtraction) throw error;
    throw new BadInputError(`"${text}" is read as one name, since names hold hyphens. Write ${subtraction}.`);
  }
}

/** With spaces round the first hyphen that follows a whole operand and precedes another, or the end. */
function asSubtraction(text: string, sources: Sources): string | undefined {
  const isOperand = (word: string): boolean =>
    metricAmountOf(word) !== undefined ||
    (word.includes('.') && isValid(() => sources.experiment(splitReference(word, sources)[0])));
  return [...text.matchAll(/-/g)]
    .map(({ index }): [string, string] => [text.slice(0, index), text.slice(index + 1)])
    .find(([left, right]) => isOperand(left) && (right === '' || isOperand(right)))
    ?.join(' - ')
    .trim();
}

async function readNamed(text: string, options: MarkerOptions, sources: Sources): Promise<Reference> {
  const [name, figureName] = splitReference(text, sources);
  const experiment = sources.experiment(name, overridesOf(options));
  const notMeasured = (): never => {
    throw new BadInputError(`${text} is not measured in this run. Name a figure that has a value.`);
  };
  if (isSiteTable(figureName)) {
    const column = columnOfSites(experiment, await sitesOf(experiment, sources), figureName.split('.')[1] ?? 'site');
    const values = [...column.values()].map((value) =>
      typeof value === 'number' ? value : String(value ?? notMeasured()),
    );
    return { ends: [values] };
  }
  // A whole section can be compared with another experiment's, to claim that the two share their inputs.
  const section = valueAt(experiment.settings, pathOfKey(figureName));
  const isMetric = Object.hasOwn(experiment.definition.metrics, figureName);
  if (!isMetric && [section].flat().some(isMapping)) return { ends: [JSON.stringify(section)] };
  const figure = await readFigure(experiment, figureName, options, sources);
  return { ends: endsOf(figure).map((end) => end ?? notMeasured()), dependsOn: dependenceOf(figure) };
}

function endsOf(figure: Figure): readonly (Value | null)[] {
  switch (figure.kind) {
    case 'number':
      return figure.ends;
    case 'setting': {
      const values = figure.values.map((value) =>
        typeof value === 'string' ? (metricAmountOf(value) ?? value) : value,
      );
      return values.length === 1 ? values : [values];
    }
    case 'phrases':
      return [figure.phrases.join(', ')];
    case 'findings':
      return [figure.codes];
    case 'finding':
      return [figure.found !== undefined];
  }
}

/** An experiment's name may hold dots itself, so the shortest name that exists is taken. */
function splitReference(text: string, sources: Sources): [name: string, figure: string] {
  const splits = [...text.matchAll(/\./g)].map(({ index }): [string, string] => [
    text.slice(0, index),
    text.slice(index + 1),
  ]);
  return splits.find(([name]) => isValid(() => sources.experiment(name))) ?? splits[0] ?? [text, ''];
}
