import { markdownTable } from 'markdown-table';
import { markdownText } from '../../output/text/markdown-text.js';
import type { Locale } from '../../output/timeline/locales/locale.js';
import { daggerOf, footnoteOf } from './dagger.js';
import { figureText } from './figure-text.js';
import type { Grid } from './grid.js';
import type { MarkerOptions } from './marker-words.js';

/** The lines of a Markdown table, and of the note under it. */
export function tableLines({ headings, rows }: Grid, source: string, options: MarkerOptions, locale: Locale): string[] {
  const cells = rows.map(({ label, figures }) => [
    markdownText(label),
    ...figures.map((figure) => markdownText(figureText(figure, options, locale)) + daggerOf([figure])),
  ]);
  const table = markdownTable([headings.map(markdownText), ...cells], {
    align: headings.map((_, column) => (column === 0 ? 'l' : 'r')),
  });
  const footnote = footnoteOf(
    rows.flatMap(({ figures }) => figures),
    locale,
  );
  return [...table.split('\n'), '', footnote ? `${source} ${footnote}` : source];
}
