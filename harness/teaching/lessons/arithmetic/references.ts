import { BadInputError, isValid } from '../../../core/primitives/bad-input.js';
import { isMapping, pathOfKey, valueAt } from '../../../core/primitives/key-path.js';
import { metricAmountOf } from '../../../core/primitives/units.js';
import { dependsOnStartup, type Figure, overridesOf, readFigure, type Sources } from '../figures.js';
import type { MarkerOptions } from '../marker-words.js';
import { columnOfSites, isSiteTable, sitesOf } from '../site-tables.js';
import type { Value } from './operations.js';

/** What `NAME.FIGURE` stands for in an expression. */
export interface Reference {
  /** One value, or the two ends of a real range. */
  readonly ends: readonly Value[];
  readonly dependsOnStartup: boolean;
}

export async function readReference(text: string, options: MarkerOptions, sources: Sources): Promise<Reference> {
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
    return { ends: [values], dependsOnStartup: false };
  }
  // A whole section can be compared with another experiment's, to claim that the two share their inputs.
  const section = valueAt(experiment.settings, pathOfKey(figureName));
  const isMetric = Object.hasOwn(experiment.definition.metrics, figureName);
  if (!isMetric && [section].flat().some(isMapping))
    return { ends: [JSON.stringify(section)], dependsOnStartup: false };
  const figure = await readFigure(experiment, figureName, options, sources);
  return { ends: endsOf(figure).map((end) => end ?? notMeasured()), dependsOnStartup: dependsOnStartup(figure) };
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
