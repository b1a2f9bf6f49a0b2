import Table from 'cli-table3';
import { colour } from './style.js';

const NO_BORDERS = Object.fromEntries(
  ['top', 'bottom', 'mid']
    .flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`])
    .concat('left', 'left-mid', 'right', 'right-mid', 'middle')
    .map((part) => [part, '']),
);

/** Numeric columns are right-aligned. */
export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const isFigure = (cell = ''): boolean => /^([\d,.]+|[-–])$/.test(cell);
  const grid = new Table({
    head: head.map(colour.dim),
    colAligns: (rows[0] ?? []).map((_, column) => (rows.every((row) => isFigure(row[column])) ? 'right' : 'left')),
    chars: NO_BORDERS,
    style: { head: [], border: [], 'padding-left': 2, 'padding-right': 0 },
  });
  for (const row of rows) grid.push([...row]);
  return grid.toString().replace(/ +$/gm, '');
}
