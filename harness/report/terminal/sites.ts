import type { SiteRow } from '../../judge/result.js';
import { plain } from '../plain-text.js';
import { siteCell, siteColumns } from '../site-table.js';
import { blocks, colour, hanging, table } from './style.js';

const WIDEST_CELL = 22;

/** A column that would not fit the table is listed under it. */
export function describeSites(sites: readonly SiteRow[]): string {
  const cell = (site: SiteRow, column: string): string => plain(siteCell(site[column]));
  const all = siteColumns(sites);
  const columns = ['site', ...all.filter((column) => sites.every((site) => cell(site, column).length <= WIDEST_CELL))];
  const nameWidth = Math.max(...sites.map(({ site }) => site.length));
  return blocks(
    table(
      columns,
      sites.map((site) => columns.map((column) => cell(site, column))),
    ),
    ...all
      .filter((column) => !columns.includes(column))
      .map((column) => [
        `  ${colour.dim(column)}`,
        ...sites.map((site) => hanging(plain(site.site).padEnd(nameWidth), cell(site, column))),
      ]),
  );
}
