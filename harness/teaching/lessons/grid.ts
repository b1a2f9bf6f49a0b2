import { withRangeListed } from '../../commands/search/range.js';
import { grid } from '../../commands/search/sweep.js';
import type { Override } from '../../core/config/overrides.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { pluralise } from '../../core/primitives/format.js';
import { labelOf } from '../../output/timeline/labels.js';
import type { Locale } from '../../output/timeline/locales/locale.js';
import { settingLabel } from '../../output/timeline/locales/setting-labels.js';
import { writeChoice } from '../../output/timeline/locales/write.js';
import { type Figure, overridesOf, readFigure, type Sources } from './figures.js';
import type { MarkerOptions } from './marker-words.js';
import type { Marker } from './markers.js';

/** What a table or a chart shows, before it is written. */
export interface Grid {
  /** The first stands over the rows' labels. */
  readonly headings: readonly string[];
  readonly rows: readonly GridRow[];
}

export interface GridRow {
  readonly label: string;
  /** In a sweep of one number or quantity: its value, as the experiment has it. */
  readonly swept?: string;
  readonly figures: readonly Figure[];
}

/** About how many values a range gives. */
const STEPS = { table: 8, chart: 40 } as const;

/** A row for each experiment. In a sweep, a row for each value, with each experiment's figures side by side. */
export async function experimentGrid(
  { names, figures, options }: Marker,
  sources: Sources,
  locale: Locale,
): Promise<Grid> {
  const labels = figures.map((figure) => headingOf(figure, locale));
  const read = async (ofNames: readonly string[], swept: readonly Override[] = []): Promise<Figure[]> => {
    const experiments = ofNames.map((name) => sources.experiment(name, [...overridesOf(options), ...swept]));
    return Promise.all(
      experiments.flatMap((each) => figures.map((figure) => readFigure(each, figure, options, sources))),
    );
  };
  const rows: GridRow[] = [];
  if (options.vary.length === 0) {
    for (const name of names) rows.push({ label: sources.experiment(name).name, figures: await read([name]) });
    return { headings: [locale.words.experiment, ...labels], rows };
  }
  const points = grid(
    options.vary.map((variation) => withRangeListed(variation, STEPS[options.chart ? 'chart' : 'table'])),
  );
  for (const { overrides, values } of points) {
    const texts = Object.values(values);
    const label = texts.map((text) => writeChoice(text, locale)).join(', ');
    rows.push({ label, swept: texts.length === 1 ? texts[0] : undefined, figures: await read(names, overrides) });
  }
  const keys = Object.keys(points[0]?.values ?? {}).map((key) => settingLabel(key, locale.tag));
  const ofEach = names.length === 1 ? labels : names.flatMap((name) => labels.map((label) => `${label}, ${name}`));
  return { headings: [keys.join(', '), ...ofEach], rows };
}

const headingOf = (figure: string, locale: Locale): string =>
  labelOf(figure, locale) ?? settingLabel(figure, locale.tag).replace(/^findings\./, '');

/** Applies `rows=` and `columns=`. The heading over the rows' labels may be left out. */
export function relabelled({ headings, rows }: Grid, { rows: rowLabels, columns = [] }: MarkerOptions): Grid {
  if (rowLabels && rowLabels.length !== rows.length)
    throw new BadInputError(
      `rows= gives ${pluralise(rowLabels.length, 'label')} for ${pluralise(rows.length, 'row')}. Give one for each, with ; between them.`,
    );
  const kept = headings.length - columns.length;
  if (columns.length > 0 && kept !== 0 && kept !== 1)
    throw new BadInputError(
      `columns= gives ${pluralise(columns.length, 'label')} for ${pluralise(headings.length, 'column')}. Give one for each, with ; between them.`,
    );
  return {
    headings: [...headings.slice(0, kept), ...columns],
    rows: rows.map((row, index) => ({ ...row, label: rowLabels?.[index] ?? row.label })),
  };
}
