import { group, sort, sum } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import { OUTCOMES } from '../../../core/history/request-table.js';
import { type Content, markup } from '../markup.js';
import type { Frame, Lane } from './frame.js';
import { outcomeSymbol } from './symbols.js';
import { valueAxis } from './value-axis.js';

const TALLEST_PX = 240;
const ROOMIEST_ROW_PX = 16;
const BINS_PX = 96;
const RADIUS_PX = { least: 1.6, most: 4 } as const;
/** Up to this many losses in view are drawn at full size, however many requests there are. */
const FEW_LOSSES = 60;
/** Above the bins, for the marks of losses. */
const MARKS_PX = 14;

/** Each request as a line from its planned send to its outcome, in the order of sending. */
export const requestLane: Lane = ({ timeline, x, left, right, isInView, locale, interactive }) => {
  if (timeline.requests.length === 0 || timeline.calendar) return undefined;
  const binned = timeline.bins.length > 0;
  // The height follows the whole run, so that the page stays still while zooming.
  const height = Math.min(binned ? TALLEST_PX / 2 : TALLEST_PX, timeline.requests.length * ROOMIEST_ROW_PX);
  const shown = timeline.requests.filter(({ plannedMs, endedMs }) => isInView(plannedMs, endedMs));
  // In a long run each outcome gets a band of its own, so that a few dead letters show beside thousands of other losses.
  const bands = binned ? [...group(shown, ({ outcome }) => outcome).values()] : [shown];
  const bandPx = height / bands.length;
  const rows = bands.flatMap((items, band) => {
    const rowPx = Math.min(ROOMIEST_ROW_PX, bandPx / items.length);
    return items.map((item, row) => ({ item, rowPx, top: band * bandPx + row * rowPx }));
  });
  const areFew = shown.filter(({ look }) => look !== 'answered').length <= FEW_LOSSES;
  // In crowded rows, a few losses are drawn large and last, so that nothing covers them.
  const standsOut = ({ item, rowPx }: (typeof rows)[number]): boolean =>
    areFew && item.look !== 'answered' && rowPx < 2 * RADIUS_PX.most;
  let lastPlace = '';
  const lines = sort(rows, standsOut).map((row) => {
    const {
      item: { id, plannedMs, endedMs, outcome, look, startsMs = [] },
      rowPx,
      top,
    } = row;
    const y = top + rowPx / 2;
    const radius = standsOut(row) ? RADIUS_PX.most : Math.max(RADIUS_PX.least, Math.min(RADIUS_PX.most, rowPx * 0.36));
    // Skip a line that would be drawn on the same pixels as the previous line.
    const place = [outcome, ...[y, x(plannedMs), x(endedMs)].map(Math.round)].join();
    if (place === lastPlace) return false;
    lastPlace = place;
    const band =
      interactive &&
      rowPx >= 1 &&
      markup`<rect class="band" x="${left}" y="${top}" width="${right - left}" height="${rowPx}"/>`;
    return markup`<g class="request ${look}" data-request="${id}">${band}<path class="line" stroke-width="${radius / 2}" d="M${x(startsMs[0] ?? plannedMs)} ${y}H${x(endedMs)}${startsMs.map((atMs) => isInView(atMs) && markup`M${x(atMs)} ${y - radius}v${2 * radius}`)}"/>${
      isInView(endedMs) && outcomeSymbol(look, x(endedMs), y, radius)
    }</g>`;
  });
  const labelOf = new Map(timeline.outcomes.map(({ outcome, label }) => [outcome, label[locale.tag]]));
  const outcomeLabels = new Set(
    timeline.requests.map(({ outcome }) => labelOf.get(outcome)?.toLocaleLowerCase(locale.tag)),
  );
  const title = timeline.unit.label[locale.tag];
  return {
    title: binned ? `${title}: ${[...outcomeLabels].join(', ')}` : title,
    height,
    body: markup`${lines}`,
  };
};

/** For a long run: how many requests a second ended in each way. Failures lie at the bottom, where they can be seen. */
export const binLane: Lane = (frame) => {
  const { timeline, x, isInView } = frame;
  const [first] = timeline.bins;
  if (!first || timeline.backlog || timeline.calendar) return undefined;
  const perSecond = 1000 / (first.toMs - first.fromMs);
  const most = Math.max(...timeline.bins.map((bin) => bin.answered + bin.rejected + bin.dropped));
  const hasLosses = timeline.bins.some(({ rejected, dropped }) => rejected + dropped > 0);
  const y = scaleLinear([0, most * perSecond], [BINS_PX, hasLosses ? MARKS_PX : 0]).nice(2);

  const bars = timeline.bins
    .filter(({ fromMs, toMs }) => isInView(fromMs, toMs))
    .map((bin) => {
      let base = BINS_PX;
      const parts = OUTCOMES.toReversed().map((outcome) => {
        const height = bin[outcome] && Math.max(1.5, BINS_PX - y(bin[outcome] * perSecond));
        base -= height;
        return (
          height > 0 &&
          markup`<rect class="bin ${outcome}" x="${x(bin.fromMs)}" y="${base}" width="${x(bin.toMs) - x(bin.fromMs)}" height="${height}"/>`
        );
      });
      const tip = OUTCOMES.map(
        (look) =>
          `${bin[look]} ${timeline.outcomes.flatMap((each) => (each.look === look ? each.outcome : [])).join(' or ')}`,
      ).join(', ');
      return markup`<g data-from="${bin.fromMs}" data-to="${bin.toMs}" data-tip="${tip}">${parts}</g>`;
    });
  return {
    title: frame.locale.words.outcomesPerSecond,
    height: BINS_PX,
    body: markup`${valueAxis(y, frame)}${bars}${lossMarks(frame)}`,
  };
};

/** A symbol above the bins that have losses, since a few among thousands make too thin a bar. */
function lossMarks({ timeline, x, isInView }: Frame): Content {
  return (['rejected', 'dropped'] as const).map((look) => {
    const lossy = timeline.bins.filter((bin) => bin[look] > 0 && isInView(bin.fromMs, bin.toMs));
    return [...group(lossy, ({ fromMs }) => Math.floor(x(fromMs) / (2 * RADIUS_PX.most))).values()].map((bins) => {
      const [fromMs, toMs] = [bins[0]?.fromMs ?? 0, bins.at(-1)?.toMs ?? 0];
      const outcomes = timeline.outcomes.flatMap((each) => (each.look === look ? each.outcome : [])).join(' or ');
      return markup`<g class="loss-mark ${look}" data-from="${fromMs}" data-to="${toMs}" data-tip="${sum(bins, (bin) => bin[look])} ${outcomes}">${outcomeSymbol(look, x((fromMs + toMs) / 2), RADIUS_PX.most + 1, RADIUS_PX.most)}</g>`;
    });
  });
}
