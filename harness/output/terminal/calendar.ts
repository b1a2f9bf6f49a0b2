import type { Calendar, CalendarSpan } from '../../kinds/work-items.js';
import { LOCALES } from '../timeline/locales/index.js';
import { sanitise } from '../timeline/sanitise.js';
import { colour, type Paint } from './style.js';

/** Where several states fall in one column, the last in this list is shown. */
const GLYPHS: Readonly<Record<CalendarSpan['state'], readonly [character: string, paint: Paint]>> = {
  onTarget: ['█', colour.green],
  offTarget: ['░', colour.yellow],
  drifted: ['▒', colour.yellow],
  doubled: ['2', colour.red],
  notRun: ['✕', colour.red],
};

export function calendarCells(
  { rows }: Calendar,
  columnOf: (atMs: number) => number,
): { rows: [site: string, cells: string][]; key: string } {
  const glyphs = Object.entries(GLYPHS).map(([state, [character, paint]]) => ({
    state: state as CalendarSpan['state'],
    cell: paint(character),
  }));
  const drawn = rows.map(({ site, spans }): [string, string] => {
    const cells = Array.from({ length: columnOf(Infinity) + 1 }, () => ' ');
    for (const { state, cell } of glyphs) {
      for (const { fromMs, toMs } of spans.filter((span) => span.state === state))
        cells.fill(cell, columnOf(fromMs), columnOf(toMs - 1) + 1);
    }
    return [sanitise(site), cells.join('')];
  });
  const used = glyphs.filter(({ cell }) => drawn.some(([, cells]) => cells.includes(cell)));
  const key = used.map(({ state, cell }) => `${cell} ${colour.dim(LOCALES.en.days[state])}`).join('  ');
  return { rows: drawn, key };
}
