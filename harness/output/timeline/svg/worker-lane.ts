import { type Markup, markup } from '../markup.js';
import type { Timeline } from '../timeline.js';
import type { Mark, ServiceStates, StateSpan } from '../worker-states.js';
import { CHARACTER_PX, type Frame, type Lane } from './frame.js';
import { cross } from './symbols.js';

const LABEL_ROW_PX = 13;
const BAR_PX = 22;
const REPLICA_GAP_PX = 4;

/** A row for each replica: its generations as bars, with the signals that they got above them. */
export const workerLane: Lane = (frame) => processLane(frame.locale.words.worker, frame.timeline, frame);

export const serviceLanes = ({ services = [] }: Timeline): Lane[] =>
  services.map((service) => (frame) => processLane(`${frame.locale.words.service} ${service.name}`, service, frame));

function processLane(title: string, states: Omit<ServiceStates, 'name'>, frame: Frame): ReturnType<Lane> {
  const { isInView } = frame;
  const replicas = [...new Set(states.spans.map(({ replica }) => replica))].sort((a, b) => a - b);
  let bottom = -REPLICA_GAP_PX;
  const rows = replicas.map((replica) => {
    const marks = states.marks.filter((mark) => mark.replica === replica && isInView(mark.atMs));
    const spans = states.spans.filter((span) => span.replica === replica && isInView(span.fromMs, span.toMs));
    const signals = placeLabels(
      marks.filter(({ kind }) => kind === 'signal' || kind === 'fault'),
      frame,
    );
    const labelRows = Math.max(0, ...signals.map(({ row }) => (row ?? 0) + 1));
    const top = bottom + REPLICA_GAP_PX + (labelRows === 0 ? 0 : labelRows * LABEL_ROW_PX + 9);
    bottom = top + BAR_PX;
    return [
      replicas.length > 1 && markup`<text class="value" x="${frame.left - 6}" y="${top + 15}">${replica}</text>`,
      spans.map((span) => bar(span, top, frame)),
      signals.map((signal) => signalMark(signal, top)),
      marks.map((mark) => exitMark(mark, top + BAR_PX / 2, frame)),
    ];
  });
  return rows.length === 0 ? undefined : { title, height: bottom, body: markup`${rows}` };
}

function bar({ state, generation, fromMs, toMs }: StateSpan, top: number, { x, locale }: Frame): Markup {
  const [from, width] = [x(fromMs), Math.max(x(toMs) - x(fromMs), 0.5)];
  const name = locale.states[state];
  const fits = width > name.length * CHARACTER_PX + 14;
  return markup`<g class="${state}" data-from="${fromMs}" data-to="${toMs}" data-tip="Generation ${generation}: ${name}"><rect class="bar" x="${from}" y="${top}" width="${width}" height="${BAR_PX}"/>${
    fits && markup`<text class="on-bar" x="${from + width / 2}" y="${top + 15}">${name}</text>`
  }</g>`;
}

interface PlacedSignal {
  readonly mark: Mark;
  readonly at: number;
  readonly labelAt: number;
  /** Undefined if there is no room for the label. */
  readonly row: number | undefined;
}

function placeLabels(signals: readonly Mark[], { x, left, right }: Frame): PlacedSignal[] {
  const rowEnds = [-Infinity, -Infinity];
  return signals.map((mark) => {
    const half = (mark.label.length * CHARACTER_PX) / 2 + 5;
    const labelAt = Math.max(left + half - 5, Math.min(x(mark.atMs), right - half + 12));
    const row = rowEnds.findIndex((end) => end <= labelAt - half);
    if (row >= 0) rowEnds[row] = labelAt + half;
    return { mark, at: x(mark.atMs), labelAt, row: row >= 0 ? row : undefined };
  });
}

function signalMark({ mark, at, labelAt, row }: PlacedSignal, top: number): Markup {
  return markup`<g class="signal" data-from="${mark.atMs}" data-tip="${mark.label}"><path d="M${at} ${top - 1}l-4.5 -7h9z"/>${
    row !== undefined && markup`<text x="${labelAt}" y="${top - 11 - row * LABEL_ROW_PX}">${mark.label}</text>`
  }</g>`;
}

function exitMark({ kind, atMs, generation, label }: Mark, y: number, { x }: Frame): Markup | false {
  return (
    (kind === 'death' || kind === 'clean-exit') &&
    markup`<g class="${kind}" data-from="${atMs}" data-tip="Generation ${generation} ${label}"><circle class="exit" cx="${x(atMs)}" cy="${y}" r="7"/>${
      kind === 'death' ? cross(x(atMs), y, 2.8) : markup`<path class="cross" d="M${x(atMs) - 3} ${y}l2 2.5l4 -5"/>`
    }</g>`
  );
}
