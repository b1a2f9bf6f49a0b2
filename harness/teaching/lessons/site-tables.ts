import { BadInputError } from '../../core/primitives/bad-input.js';
import { suggest } from '../../core/primitives/suggest.js';
import type { SiteRow } from '../../judge/assessment.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { columnsOf } from '../../output/text/rows.js';
import { labelOf } from '../../output/timeline/labels.js';
import type { Locale } from '../../output/timeline/locales/locale.js';
import { writeNumber } from '../../output/timeline/locales/write.js';
import { type Figure, overridesOf, type Sources, siteFigure } from './figures.js';
import type { Grid } from './grid.js';
import type { Marker } from './markers.js';

/** `sites`, or `sites.COLUMN`. */
export const isSiteTable = (figure: string): boolean => /^sites(\.\w+)?$/.test(figure);

export async function sitesOf(experiment: Experiment, sources: Sources): Promise<readonly SiteRow[]> {
  const { sites } = await sources.simulation(experiment);
  if (!sites) throw new BadInputError(`${experiment.name} has no sites. Name a metric.`);
  return sites;
}

export function columnOfSites(
  { name }: Experiment,
  sites: readonly SiteRow[],
  column: string,
): Map<string, SiteRow[string] | undefined> {
  const known = Object.keys(sites[0] ?? {});
  if (!known.includes(column))
    throw new BadInputError(`the sites of ${name} have no "${column}". ${suggest(column, known)}`);
  return new Map(sites.map((row) => [row.site, row[column]]));
}

/** A row for each site. One column of two experiments is followed by their ratio. */
export async function siteGrid({ names, figures, options }: Marker, sources: Sources, locale: Locale): Promise<Grid> {
  if (options.vary.length > 0)
    throw new BadInputError("a table of sites shows one setting. Sweep one site's value, as in sites.west.enqueueMs.");
  const columns: { heading: string; values: ReturnType<typeof columnOfSites> }[] = [];
  for (const experiment of names.map((name) => sources.experiment(name, overridesOf(options)))) {
    const sites = await sitesOf(experiment, sources);
    for (const column of figures.flatMap((figure) => figure.split('.')[1] ?? columnsOf(sites).slice(1))) {
      const label = labelOf(column, locale) ?? column;
      columns.push({
        heading: names.length > 1 ? `${label}, ${experiment.name}` : label,
        values: columnOfSites(experiment, sites, column),
      });
    }
  }
  const [a, b] = names.length === 2 && columns.length === 2 ? columns : [];
  const ratio = (site: string): Figure => {
    const quotient = Number(a?.values.get(site)) / Number(b?.values.get(site));
    return siteFigure(Number.isFinite(quotient) ? writeNumber(quotient, locale, 1) : null);
  };
  return {
    headings: [locale.words.site, ...columns.map(({ heading }) => heading), ...(a ? [locale.words.ratio] : [])],
    rows: [...new Set(columns.flatMap(({ values }) => [...values.keys()]))].map((site) => ({
      label: site,
      figures: [...columns.map(({ values }) => siteFigure(values.get(site))), ...(a ? [ratio(site)] : [])],
    })),
  };
}
