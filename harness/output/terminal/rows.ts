import type { Row } from '../../judge/assessment.js';
import { cellText, columnsOf } from '../text/rows.js';
import { sanitise } from '../timeline/sanitise.js';
import { blocks, colour, hanging } from './style.js';
import { table } from './table.js';

const WIDEST_CELL = 22;

/** A column that would not fit the table is listed under it. */
export function describeRows(rows: readonly Row[]): string {
  const cell = (row: Row, column: string): string => sanitise(cellText(row[column]));
  const [name = '', ...others] = columnsOf(rows);
  const columns = [name, ...others.filter((column) => rows.every((row) => cell(row, column).length <= WIDEST_CELL))];
  const nameWidth = Math.max(...rows.map((row) => cell(row, name).length));
  return blocks(
    table(
      columns,
      rows.map((row) => columns.map((column) => cell(row, column))),
    ),
    ...others
      .filter((column) => !columns.includes(column))
      .map((column) => [
        `  ${colour.dim(column)}`,
        ...rows.map((row) => hanging(cell(row, name).padEnd(nameWidth), cell(row, column))),
      ]),
  );
}
