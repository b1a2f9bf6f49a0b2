import { BadInputError } from '../../core/primitives/bad-input.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { Locale } from '../../output/timeline/locales/locale.js';
import { sourceOf } from '../../output/timeline/outcomes.js';
import { timelineOf } from '../../output/timeline/timeline.js';
import { timelinePicture } from '../playground/timeline-picture.js';
import { derivedFigure } from './arithmetic/evaluate.js';
import { footnoteOf } from './dagger.js';
import { overridesOf, readFigure, type Sources } from './figures.js';
import { experimentGrid, relabelled } from './grid.js';
import { inlineFigure } from './inline.js';
import type { MarkerOptions } from './marker-words.js';
import type { Marker } from './markers.js';
import { chartPicture } from './pictures/chart.js';
import { framed, PICTURE_WIDTH_PX } from './pictures/frame.js';
import { isSiteTable, siteGrid } from './site-tables.js';
import { tableLines } from './table.js';

/** What one marker is filled with. */
export type MarkerContent =
  /** `footnote` would explain the figure's dagger. */
  | { readonly form: 'inline'; readonly text: string; readonly footnote?: string }
  | { readonly form: 'table'; readonly lines: readonly string[] }
  /** `name` goes into the name of the picture's file. */
  | { readonly form: 'picture'; readonly name: string; readonly title: string; readonly svg: string };

/** The options that mean nothing for each form. Ignoring one would hide a mistake. */
const MISPLACED: Readonly<Record<MarkerForm, readonly (keyof MarkerOptions)[]>> = {
  figure: ['rows', 'columns', 'chart', 'png', 'vary'],
  table: ['suffix', 'png'],
  chart: ['suffix', 'digits', 'unit', 'percent', 'bare'],
  timeline: ['suffix', 'digits', 'unit', 'percent', 'bare', 'rows', 'columns', 'chart', 'vary'],
};

type MarkerForm = 'figure' | 'table' | 'chart' | 'timeline';

function formOf({ expression, names, figures, options }: Marker): MarkerForm {
  if (expression !== undefined) return 'figure';
  if (figures.includes('timeline')) return 'timeline';
  if (options.chart) return 'chart';
  return names.length > 1 || figures.length > 1 || options.vary.length > 0 || figures.some(isSiteTable)
    ? 'table'
    : 'figure';
}

/** `after` is the lesson's text from the end of the marker. */
export async function contentOf(
  marker: Marker,
  sources: Sources,
  locale: Locale,
  after: string,
): Promise<MarkerContent> {
  const { expression, names, figures, options } = marker;
  const form = formOf(marker);
  const misplaced = MISPLACED[form].find((name) =>
    [options[name]].flat().some((value) => value !== undefined && value !== false),
  );
  if (misplaced) throw new BadInputError(`${misplaced} does not apply to a ${form}. Leave it out.`);
  const experimentNamed = (name = ''): Experiment => sources.experiment(name, overridesOf(options));
  if (form === 'figure') {
    const figure =
      expression === undefined
        ? await readFigure(experimentNamed(names[0]), figures[0] ?? '', options, sources)
        : await derivedFigure(expression, options, sources);
    return {
      form: 'inline',
      text: inlineFigure(figure, options, locale, after),
      footnote: footnoteOf([figure], locale),
    };
  }
  const world = options.real ? 'real' : 'simulated';
  const source = [
    ...new Set(names.map((name) => locale.worlds[sourceOf({ kind: experimentNamed(name).kind, world })])),
  ].join(' ');
  const experiment = experimentNamed(names[0]);
  if (form === 'timeline') {
    if (names.length > 1 || figures.length > 1)
      throw new BadInputError('a timeline shows one experiment. Give it a marker of its own.');
    if (options.real)
      throw new BadInputError(
        'a baseline holds no timeline. `exitdrill report` draws a real run. Leave out "real" if the experiment can be simulated.',
      );
    const { name } = experiment;
    const heading = [name, ...options.set].join(', ');
    const title = `${heading}: ${locale.words.timeline}`;
    const timeline = timelineOf((await sources.simulation(experiment)).history, experiment);
    const picture = timelinePicture(timeline, { toMs: timeline.endMs, widthPx: PICTURE_WIDTH_PX, locale });
    return { form: 'picture', name, title, svg: framed({ title, heading, source }, picture) };
  }
  const grid = relabelled(
    await (figures.every(isSiteTable) ? siteGrid : experimentGrid)(marker, sources, locale),
    options,
  );
  if (options.unit && !options.columns)
    throw new BadInputError('a heading names its own unit. With unit=, give the headings in columns=.');
  if (form === 'table') return { form, lines: tableLines(grid, source, options, locale) };
  const heading = [...names, ...options.set].join(', ');
  const title = `${heading}: ${locale.words.chart}`;
  const { unit } = experiment.definition;
  const valueTitle = figures.every((figure) => figure in unit.outcomes) ? unit.label[locale.tag] : undefined;
  return {
    form: 'picture',
    name: `${experiment.name}.chart`,
    title,
    svg: framed({ title, heading, source }, chartPicture(grid, locale, valueTitle)),
  };
}
