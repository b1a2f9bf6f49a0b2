import type { Row } from '../../judge/assessment.js';

/** The name of each row comes first. A column in which no row has anything to show is left out. */
export function columnsOf(rows: readonly Row[]): string[] {
  return Object.keys(rows[0] ?? {}).filter((column) => rows.some((row) => row[column]));
}

export function cellText(value: Row[string] | undefined): string {
  return typeof value === 'number' ? value.toLocaleString('en') : [value ?? '–'].flat().join(', ');
}
