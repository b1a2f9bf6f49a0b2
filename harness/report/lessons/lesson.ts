import { dirname, join, parse } from 'node:path';
import { markdownTable } from 'markdown-table';
import type { Experiment } from '../../experiment/experiment.js';
import { displayPath } from '../../files/text-file.js';
import { BadInputError, describeProblem, type Problem } from '../../primitives/bad-input.js';
import type { Locale } from '../../timeline/locales.js';
import { timelineOf } from '../../timeline/timeline.js';
import { labelOf } from '../labels.js';
import { markdownText } from '../markdown-text.js';
import { sourceOf } from '../outcomes.js';
import { figureOf, type LessonFigure, type Sources } from './figures.js';
import { findMarkers, type Marker } from './markers.js';
import { MissedExpectationsError } from './missed-expectations.js';
import { isSiteTable, siteGrid } from './site-tables.js';
import { standaloneSvg } from './standalone-svg.js';

export interface Lesson {
  readonly markers: number;
  /** Markers whose experiment misses its `expect`. With any of these, `files` must not be written. */
  readonly missed: readonly Problem[];
  /** The new content of each file: the lesson, and the SVG timelines beside it. */
  readonly files: ReadonlyMap<string, string>;
}

/** Fills in every marker. Nothing outside them changes, not even a line ending. */
export async function regenerate(file: string, text: string, sources: Sources, locale: Locale): Promise<Lesson> {
  const markers = findMarkers(text, displayPath(file));
  const newline = /\r?\n/.exec(text)?.[0] ?? '\n';
  const svgFiles = new Map<string, string>();

  const contentOf = async (marker: Marker): Promise<string> => {
    const experiments = marker.names.map(sources.experiment);
    const [experiment] = experiments;
    const [figure = ''] = marker.figures;
    if (!experiment || experiments.length > 1 || marker.figures.length > 1 || isSiteTable(figure)) {
      const lines = await table(experiments, marker, sources, locale);
      return ['', '', ...lines, '', '']
        .map((line, index, all) => indented(line, index === 0 ? '' : marker.indent, index === all.length - 1))
        .join(newline);
    }
    if (figure !== 'timeline') return marked(await figureOf(experiment, figure, marker, sources, locale));

    if (marker.real)
      throw new BadInputError('a baseline holds no timeline. Leave out "real" to draw the simulated run.');
    const svgFile = `${parse(file).name}.${experiment.name}.svg`;
    const title = `${experiment.name}: ${locale.words.timeline}`;
    const { history } = await sources.simulation(experiment);
    svgFiles.set(join(dirname(file), svgFile), standaloneSvg(timelineOf(history, experiment), experiment.name, locale));
    const image = `![${markdownText(title)}](${encodeURIComponent(svgFile).replace(/[()]/g, '\\$&')})`;
    // A line that starts with a comment is raw HTML to its end, so the image needs a line of its own.
    return `${newline}${marker.indent}${image}${newline}${marker.indent}`;
  };

  const problems: Problem[] = [];
  const missed: Problem[] = [];
  let [filled, offset] = ['', 0];
  for (const marker of markers) {
    try {
      filled += text.slice(offset, marker.from) + (await contentOf(marker));
      offset = marker.to;
    } catch (error) {
      const { place } = marker;
      if (error instanceof MissedExpectationsError) missed.push({ place, message: error.message });
      else if (error instanceof BadInputError)
        problems.push(...error.problems.map((problem) => ({ place, message: describeProblem(problem) })));
      else throw error;
    }
  }
  if (problems.length > 0) throw new BadInputError(problems);
  return { markers: markers.length, missed, files: new Map([[file, filled + text.slice(offset)], ...svgFiles]) };
}

async function table(
  experiments: readonly Experiment[],
  marker: Marker,
  sources: Sources,
  locale: Locale,
): Promise<string[]> {
  if (marker.figures.includes('timeline'))
    throw new BadInputError('a timeline shows one experiment. Give it a marker of its own.');
  const world = marker.real ? 'real' : 'simulated';
  const source = [...new Set(experiments.map(({ kind }) => locale.worlds[sourceOf({ kind, world })]))].join(' ');
  const linesOf = (cells: string[][], footnote = ''): string[] => {
    const grid = markdownTable(cells, { align: cells[0]?.map((_, column) => (column === 0 ? 'l' : 'r')) });
    return [...grid.split('\n'), '', source + footnote];
  };
  if (marker.figures.every(isSiteTable)) return linesOf(await siteGrid(experiments, marker.figures, sources, locale));

  const rows: LessonFigure[][] = [];
  for (const experiment of experiments) {
    const row: LessonFigure[] = [{ text: markdownText(experiment.name), dependsOnStartup: false }];
    for (const figure of marker.figures) row.push(await figureOf(experiment, figure, marker, sources, locale));
    rows.push(row);
  }
  const labels = marker.figures.map((figure) => labelOf(figure, locale) ?? markdownText(figure));
  const footnote = rows.flat().some(({ dependsOnStartup }) => dependsOnStartup)
    ? ` † ${locale.words.dependsOnStartup}`
    : '';
  return linesOf([[locale.words.experiment, ...labels], ...rows.map((row) => row.map(marked))], footnote);
}

function marked({ text, dependsOnStartup }: LessonFigure): string {
  return dependsOnStartup ? `${text}†` : text;
}

/** Keeps a table inside its list item or quotation, with no trailing space on empty lines. */
function indented(line: string, indent: string, continued: boolean): string {
  return continued ? indent : `${indent}${line}`.trimEnd();
}
