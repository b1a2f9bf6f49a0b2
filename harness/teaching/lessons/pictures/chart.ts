import { scaleLinear, scalePoint } from 'd3-scale';
import { BadInputError } from '../../../core/primitives/bad-input.js';
import { metricAmountOf } from '../../../core/primitives/units.js';
import type { Locale } from '../../../output/timeline/locales/locale.js';
import { writeNumber } from '../../../output/timeline/locales/write.js';
import { type Content, markup } from '../../../output/timeline/markup.js';
import { MARGINS_PX } from '../../../output/timeline/svg/draw.js';
import { CHARACTER_PX, fitted } from '../../../output/timeline/svg/frame.js';
import { linePath } from '../../../output/timeline/svg/symbols.js';
import { daggerOf, footnoteOf } from '../dagger.js';
import type { Figure } from '../figures.js';
import type { Grid, GridRow } from '../grid.js';
import { PICTURE_WIDTH_PX, type Picture } from './frame.js';

const PLOT = { left: 56, right: PICTURE_WIDTH_PX - 32, top: 26, bottom: 236 } as const;
const MOST_TICKS = 10;
const LEGEND_ROW_PX = 20;
/** Each line has its own dashes, so that colour is never the only difference. */
const LINES = [
  { colour: 'ready', dashes: 'none' },
  { colour: 'dropped', dashes: '7 4' },
  { colour: 'answered', dashes: '2 3' },
  { colour: 'rejected', dashes: '10 3 2 3' },
  { colour: 'ink', dashes: '4 2' },
  { colour: 'muted', dashes: '14 4' },
] as const;

/** A line for each column of the grid, over its rows. `valueTitle` says what they all count. */
export function chartPicture(
  { headings: [axisTitle, ...names], rows }: Grid,
  locale: Locale,
  valueTitle = names.join(', '),
): Picture {
  if (rows.length < 2) throw new BadInputError('a chart needs several values. Add vary=key.path=LOW..HIGH.');
  if (names.length > LINES.length)
    throw new BadInputError(
      `a chart has up to ${LINES.length} lines, and this has ${names.length}. Name fewer metrics.`,
    );
  const columns = names.map((name, column) => rows.map(({ figures }) => heightOf(figures[column], name)));
  const heights = columns.flat().filter((height) => height !== null);
  const y = scaleLinear([Math.min(0, ...heights), Math.max(1, ...heights)], [PLOT.bottom, PLOT.top]).nice(4);
  const xs = positionsOf(rows);
  const valueTicks = y
    .ticks(4)
    .filter((tick) => Number.isInteger(tick) || !heights.every(Number.isInteger))
    .map(
      (tick) =>
        markup`<path class="grid" d="M${PLOT.left} ${y(tick)}H${PLOT.right}"/><text class="value" x="${PLOT.left - 8}" y="${y(tick) + 3.5}">${writeNumber(tick, locale)}</text>`,
    );

  let [keyX, keyY]: [number, number] = [PLOT.left, PLOT.bottom + 58];
  const lines = columns.map((column, index) => {
    const { colour, dashes } = LINES[index] ?? LINES[0];
    const name = `${names[index]}${daggerOf(rows.map(({ figures }) => figures[index]))}`;
    const widthPx = name.length * CHARACTER_PX + 52;
    if (keyX + widthPx > PLOT.right && keyX > PLOT.left) [keyX, keyY] = [PLOT.left, keyY + LEGEND_ROW_PX];
    const at = keyX;
    keyX += widthPx;
    const steps = linePath(column, (row) => xs[row], y);
    const dots = column.map(
      (height, row) => height !== null && markup`<circle cx="${xs[row]}" cy="${y(height)}" r="2.4"/>`,
    );
    return markup`<g style="fill:var(--${colour})"><path style="fill:none;stroke:var(--${colour})" stroke-width="2" stroke-dasharray="${dashes}" d="${steps}M${at} ${keyY - 4}h28"/>${dots}</g><text x="${at + 34}" y="${keyY}">${name}</text>`;
  });
  const note = footnoteOf(
    rows.flatMap(({ figures }) => figures),
    locale,
  );
  const footnote = note && markup`<text x="${PLOT.left}" y="${keyY + LEGEND_ROW_PX}">${note}</text>`;
  const title = markup`<text class="lane tick" x="${(PLOT.left + PLOT.right) / 2}" y="${PLOT.bottom + 36}">${axisTitle}</text><text class="lane" x="${MARGINS_PX.left}" y="${PLOT.top - 14}">${fitted(valueTitle, PLOT.right - PLOT.left)}</text>`;
  return {
    body: markup`${valueTicks}${rowLabels(rows, xs)}${title}${lines}${footnote}`,
    heightPx: keyY + 10 + (note ? LEGEND_ROW_PX : 0),
  };
}

function heightOf(figure: Figure | undefined, name: string): number | null {
  if (figure?.kind !== 'number' || figure.ends.length > 1)
    throw new BadInputError(`"${name}" is not one number, so it cannot be drawn. Use a table.`);
  const [value = null] = figure.ends;
  return value === null ? null : Number(value);
}

/** Rising quantities lie to scale, and anything else at even steps. */
function positionsOf(rows: readonly GridRow[]): number[] {
  const amounts = rows.map(({ swept = '' }) => metricAmountOf(swept) ?? Number.NaN);
  const across = [PLOT.left, PLOT.right];
  if (amounts.every((amount, index) => amount > (amounts[index - 1] ?? -1)))
    return amounts.map((amount) => scaleLinear([amounts[0] ?? 0, amounts.at(-1) ?? 1], across)(amount));
  const x = scalePoint(rows.keys(), across).padding(0.5);
  return rows.map((_, index) => x(index) ?? 0);
}

function rowLabels(rows: readonly GridRow[], xs: readonly number[]): Content {
  const every = [1, 2, 5].find((step) => rows.length / step <= MOST_TICKS) ?? Math.ceil(rows.length / MOST_TICKS);
  let freeFrom = -Infinity;
  return rows.map(({ label }, index) => {
    const [at, half] = [xs[index] ?? 0, (label.length * CHARACTER_PX) / 2 + 4];
    if ((rows.length - 1 - index) % every !== 0 || at - half < freeFrom) return false;
    freeFrom = at + half;
    return markup`<path class="grid" d="M${at} ${PLOT.top}V${PLOT.bottom + 4}"/><text class="tick" x="${at}" y="${PLOT.bottom + 18}">${label}</text>`;
  });
}
