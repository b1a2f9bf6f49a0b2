import type { Experiment } from '../../experiment/experiment.js';
import type { SiteRow } from '../../judge/assessment.js';
import { BadInputError } from '../../primitives/bad-input.js';
import { suggest } from '../../primitives/suggest.js';
import type { Locale } from '../../timeline/locales.js';
import { labelOf } from '../labels.js';
import { markdownText } from '../markdown-text.js';
import { cellText, columnsOf } from '../rows.js';
import type { Sources } from './figures.js';

/** `sites`, or `sites.COLUMN`. */
export const isSiteTable = (figure: string): boolean => /^sites(\.\w+)?$/.test(figure);

/** A row for each site, after the headings. One column of two experiments is followed by their ratio. */
export async function siteGrid(
  experiments: readonly Experiment[],
  figures: readonly string[],
  sources: Sources,
  locale: Locale,
): Promise<string[][]> {
  const columns: { heading: string; values: Map<string, SiteRow[string] | undefined> }[] = [];
  for (const experiment of experiments) {
    const { sites } = await sources.simulation(experiment);
    if (!sites) throw new BadInputError(`${experiment.name} has no sites. Name a metric.`);
    for (const column of figures.flatMap((figure) => figure.split('.')[1] ?? columnsOf(sites).slice(1))) {
      const known = Object.keys(sites[0] ?? {});
      if (!known.includes(column))
        throw new BadInputError(`the sites of ${experiment.name} have no "${column}". ${suggest(column, known)}`);
      const label = labelOf(column, locale) ?? column;
      columns.push({
        heading: experiments.length > 1 ? `${label}, ${experiment.name}` : label,
        values: new Map(sites.map((site) => [site.site, site[column]])),
      });
    }
  }
  const [a, b] = experiments.length === 2 && columns.length === 2 ? columns : [];
  const ratio = (site: string): string => {
    const quotient = Number(a?.values.get(site)) / Number(b?.values.get(site));
    return Number.isFinite(quotient)
      ? quotient.toLocaleString(locale.tag, { minimumFractionDigits: 1, maximumFractionDigits: 1 })
      : '–';
  };
  const names = [...new Set(columns.flatMap(({ values }) => [...values.keys()]))];
  return [
    [locale.words.site, ...columns.map(({ heading }) => heading), ...(a ? [locale.words.ratio] : [])],
    ...names.map((site) => [
      site,
      ...columns.map(({ values }) => cellText(values.get(site), locale.tag)),
      ...(a ? [ratio(site)] : []),
    ]),
  ].map((row) => row.map(markdownText));
}
