import type { SiteRow } from '../judge/result.js';

/** The columns after the site's name. One in which no site has anything to show is left out. */
export function siteColumns(sites: readonly SiteRow[]): string[] {
  return Object.keys(sites[0] ?? {}).filter((column) => column !== 'site' && sites.some((site) => site[column]));
}

export function siteCell(value: SiteRow[string] | undefined, localeTag = 'en'): string {
  return typeof value === 'number' ? value.toLocaleString(localeTag) : [value ?? '–'].flat().join(', ');
}
