import type { CalendarSpan } from '../../../kinds/work-items.js';
import { writePhrase } from '../locales/write.js';
import { type Markup, markup } from '../markup.js';
import { CHARACTER_PX, type Lane } from './frame.js';
import { outcomeSymbol } from './symbols.js';

const BAR_PX = 20;
const ROW_PX = 38;

/** A symbol for a doubled or missed run, since one day's bar is too narrow to see. */
export function dayMark(state: CalendarSpan['state'], x: number, y: number): Markup | false {
  const look = state === 'doubled' ? 'rejected' : state === 'notRun' && 'dropped';
  return (
    look &&
    markup`<g class="${look}"><circle class="exit" cx="${x}" cy="${y}" r="7"/>${outcomeSymbol(look, x, y, 3)}</g>`
  );
}

/** A row for each site, split into spans wherever the local time of the site's runs changes. */
export const calendarLane: Lane = ({ timeline: { calendar }, x, left, isInView, locale }) => {
  if (!calendar) return undefined;
  const rows = calendar.rows.map(({ site, spans }, index) => {
    const top = index * ROW_PX + ROW_PX - BAR_PX - 4;
    const shown = spans.filter(({ fromMs, toMs }) => isInView(fromMs, toMs));
    const tipped = ({ fromMs, toMs, state, label }: CalendarSpan, body: Markup | false): Markup | false =>
      body &&
      markup`<g class="${state}" data-from="${fromMs}" data-to="${toMs}" data-tip="${site}: ${label}, ${locale.days[state]}">${body}</g>`;
    const bars = shown.map((span) => {
      const [from, width] = [x(span.fromMs), x(span.toMs) - x(span.fromMs)];
      const label = writePhrase(span.label, locale);
      const text =
        width > label.length * CHARACTER_PX + 18 &&
        markup`<text class="on-bar" x="${from + width / 2}" y="${top + 14}">${label}</text>`;
      return tipped(
        span,
        markup`<rect class="bar" x="${from}" y="${top}" width="${Math.max(width, 1)}" height="${BAR_PX}"/>${text}`,
      );
    });
    const marks = shown.map((span) =>
      tipped(span, dayMark(span.state, (x(span.fromMs) + x(span.toMs)) / 2, top + BAR_PX / 2)),
    );
    return markup`<text x="${left + 6}" y="${top - 4}">${site}</text>${bars}${marks}`;
  });
  return { title: locale.words.calendar, height: calendar.rows.length * ROW_PX, body: markup`${rows}` };
};
