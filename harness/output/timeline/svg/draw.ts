import { scaleLinear } from 'd3-scale';
import type { Locale } from '../locales/locale.js';
import { type Markup, markup } from '../markup.js';
import { timeTicks } from '../time-axis.js';
import type { Timeline } from '../timeline.js';
import { dayMark } from './calendar-lane.js';
import { CHARACTER_PX, type Frame, fitted, type Lane } from './frame.js';
import { outcomeSymbol } from './symbols.js';

export const MARGINS_PX = { left: 40, right: 16 } as const;
const AXIS_PX = 18;
const TITLE_PX = 20;
const GAP_PX = 12;
const LEGEND_ROW_PX = 20;
const MOST_GUIDES = 40;

export interface View {
  readonly fromMs: number;
  readonly toMs: number;
  readonly widthPx: number;
  readonly lanes: readonly Lane[];
  readonly locale: Locale;
  readonly interactive?: boolean;
}

/** The lanes, one under the other, on one time axis. */
export function drawTimelineSvg(
  timeline: Timeline,
  { fromMs, toMs, widthPx, lanes, locale, interactive }: View,
): { readonly body: Markup; readonly heightPx: number } {
  const [left, right] = [MARGINS_PX.left, widthPx - MARGINS_PX.right];
  const x = scaleLinear([fromMs, toMs], [left, right]).clamp(true);
  const isInView = (from: number, to = from): boolean => to >= fromMs && from <= toMs;
  const frame: Frame = { timeline, locale, x, left, right, interactive, isInView };

  let top = AXIS_PX;
  const drawn = lanes.map((lane) => {
    const band = lane(frame);
    if (!band) return false;
    const laneTop = top + TITLE_PX + 4;
    top = laneTop + band.height + GAP_PX;
    return markup`<g transform="translate(0 ${laneTop})"><text class="lane" x="${left}" y="-9">${fitted(band.title, widthPx - left)}</text>${band.body}</g>`;
  });
  const key = legend(frame, top + 10);
  return { body: markup`${timeAxis(frame, top)}${guides(frame, top)}${drawn}${key.body}`, heightPx: key.bottom };
}

function timeAxis({ timeline, x, left, right, locale }: Frame, bottom: number): Markup {
  const [fromMs = 0, toMs = 0] = x.domain();
  const originMs = timeline.calendar?.originMs;
  const count = Math.max(2, (right - left) / (originMs === undefined ? 100 : 60));
  return markup`${timeTicks({ fromMs, toMs }, count, locale, originMs).map(({ atMs, label }) => {
    const half = (label.length * CHARACTER_PX) / 2 + 2;
    const labelAt = Math.max(half, Math.min(x(atMs), right + MARGINS_PX.right - half));
    return markup`<path class="grid" d="M${x(atMs)} ${AXIS_PX}V${bottom}"/><text class="tick" x="${labelAt}" y="${AXIS_PX - 6}">${label}</text>`;
  })}`;
}

/** A vertical line through all lanes at each signal, to show what was under way. */
function guides({ timeline, x, isInView }: Frame, bottom: number): Markup {
  const signals = [...(timeline.services ?? []), timeline]
    .flatMap(({ marks }) => marks)
    .filter(({ kind, atMs }) => kind === 'signal' && isInView(atMs));
  return markup`${signals.length <= MOST_GUIDES && signals.map(({ atMs }) => markup`<path class="guide" d="M${x(atMs)} ${AXIS_PX + TITLE_PX + 26}V${bottom}"/>`)}`;
}

function legend(
  { timeline, locale, left, right }: Frame,
  top: number,
): { readonly body: Markup; readonly bottom: number } {
  const outcomes = timeline.outcomes.filter(
    ({ outcome }, index) =>
      timeline.requests.some((request) => request.outcome === outcome) ||
      (index === 0 && timeline.bins.some(({ answered }) => answered > 0)),
  );
  const entries = [
    ...[...new Set(timeline.calendar?.rows.flatMap(({ spans }) => spans.map(({ state }) => state)))].map((state) => ({
      style: state,
      label: locale.days[state],
      icon: dayMark(state, 6, 0) || markup`<rect class="bar" y="-5" width="12" height="10"/>`,
    })),
    ...(timeline.calendar ? [] : outcomes).map(({ look, label }) => ({
      style: look,
      label: label[locale.tag].toLocaleLowerCase(locale.tag),
      icon: outcomeSymbol(look, 6, 0, 4),
    })),
    ...[
      ...new Set([timeline, ...(timeline.services ?? [])].flatMap(({ spans }) => spans.map(({ state }) => state))),
    ].map((state) => ({
      style: state,
      label: locale.states[state],
      icon: markup`<rect class="bar" y="-5" width="12" height="10"/>`,
    })),
  ];
  let [at, y] = [left, top];
  const body = entries.map(({ style, label, icon }) => {
    const width = label.length * CHARACTER_PX + 30;
    if (at + width - 14 > right && at > left) [at, y] = [left, y + LEGEND_ROW_PX];
    at += width;
    return markup`<g class="${style}" transform="translate(${at - width} ${y})">${icon}<text x="17" y="4">${label}</text></g>`;
  });
  return { body: markup`${body}`, bottom: y + 14 };
}
