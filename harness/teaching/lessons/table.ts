import { markdownTable } from 'markdown-table';
import { markdownText } from '../../output/text/markdown-text.js';
import type { Locale } from '../../output/timeline/locales/locale.js';
import { figureText } from './figure-text.js';
import { dependsOnStartup } from './figures.js';
import type { Grid } from './grid.js';
import { withDagger } from './inline.js';
import type { MarkerOptions } from './marker-words.js';

/** The lines of a Markdown table, and of the note under it. */
export function tableLines({ headings, rows }: Grid, source: string, options: MarkerOptions, locale: Locale): string[] {
  const cells = rows.map(({ label, figures }) => [
    markdownText(label),
    ...figures.map((figure) => withDagger(figureText(figure, options, locale), figure)),
  ]);
  const table = markdownTable([headings.map(markdownText), ...cells], {
    align: headings.map((_, column) => (column === 0 ? 'l' : 'r')),
  });
  const footnote = rows.some(({ figures }) => figures.some(dependsOnStartup))
    ? ` † ${locale.words.dependsOnStartup}`
    : '';
  return [...table.split('\n'), '', source + footnote];
}
