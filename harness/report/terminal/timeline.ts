import { ticks } from 'd3-array';
import type { Experiment } from '../../experiment/experiment.js';
import { OUTCOMES_OF, type OutcomeOf } from '../../experiment/vocabulary.js';
import { highest, sum, tally } from '../../judge/figures.js';
import type { Ledger } from '../../judge/ledger.js';
import { time } from '../../judge/wording.js';
import { unitsOf } from '../kinds.js';
import { LOCALES } from '../locales.js';
import { LOOK_OF, UNIT_OF } from '../outcomes.js';
import { type Mark, marks, type StateSpan, stateSpans, type WorkerState } from '../timeline.js';
import type { Unit } from '../units.js';
import { colour, OUTCOME_PAINT, type Paint, paragraph, width } from './style.js';

const LABEL_WIDTH = 13;
/** Room for the label of something that happens at the very end. */
const MARGIN = 9;
const COLUMNS = width - LABEL_WIDTH - MARGIN;
const WIDEST_CLUSTER = 3;
const LEVELS = '▁▂▃▄▅▆▇';

const STATE_NAMES = LOCALES.en.states;

type Glyph = readonly [character: string, paint: Paint, meaning: string];

const GLYPHS: Readonly<Record<WorkerState | Exclude<Mark['kind'], 'signal' | 'fault'>, Glyph>> = {
  starting: ['░', colour.blue, STATE_NAMES.starting],
  ready: ['█', colour.blue, STATE_NAMES.ready],
  draining: ['▒', colour.yellow, STATE_NAMES.draining],
  frozen: ['≈', colour.cyan, STATE_NAMES.frozen],
  orphaned: ['╌', colour.magenta, STATE_NAMES.orphaned],
  waiting: ['·', colour.dim, STATE_NAMES.waiting],
  'clean-exit': ['○', colour.bold, 'exit 0'],
  death: ['✕', colour.red, 'died'],
};

type ColumnOf = (atMs: number) => number;

/** The worker's life above the requests' outcomes, on one axis. A number counts the requests that ended there. */
export function drawTimeline(experiment: Experiment, ledger: Ledger): string[] {
  if (ledger.lives.length === 0 || ledger.endMs === 0) return [];
  const columnOf: ColumnOf = (atMs) => Math.max(0, Math.min(COLUMNS - 1, Math.floor((atMs / ledger.endMs) * COLUMNS)));
  const { all: units } = unitsOf(experiment, ledger);
  const [allSpans, allMarks] = [stateSpans(ledger), marks(ledger)];
  const workers = [...new Set(ledger.lives.map(({ replica }) => replica))].map((number) => {
    const own = <Each extends { readonly replica: number }>(all: readonly Each[]): Each[] =>
      all.filter(({ replica }) => replica === number);
    const signals = own(allMarks).filter(({ kind }) => kind === 'signal' || kind === 'fault');
    return { number, signals, cells: workerCells(own(allSpans), own(allMarks), columnOf) };
  });
  const legend = Object.values(GLYPHS).filter((glyph) => workers.some(({ cells }) => cells.includes(glyph)));
  const axis = ticks(0, ledger.endMs, COLUMNS / 14).map(
    (atMs) => [columnOf(atMs), `╷${atMs === 0 ? 0 : time(atMs)}`] as const,
  );
  const row = (label: string, cells: string, paint: Paint = String): string[] =>
    cells.trim() === '' ? [] : [`  ${colour.dim(label.padEnd(LABEL_WIDTH - 2))}${paint(cells.trimEnd())}`];

  return [
    ...row('', labelled(axis), colour.dim),
    ...workers.flatMap(({ number, signals, cells }) => [
      ...row('signals', labelled(signals.map(({ atMs, label }) => [columnOf(atMs), `▼${label}`]))),
      ...row(
        workers.length > 1 ? `worker ${number}` : 'worker',
        cells.map((glyph) => (glyph ? glyph[1](glyph[0]) : ' ')).join(''),
      ),
    ]),
    ...row(UNIT_OF[experiment.kind].active, inFlightRow(units, columnOf), colour.dim),
    ...OUTCOMES_OF[experiment.kind].flatMap((outcome) =>
      row(outcome, outcomeRow(units, outcome, columnOf), OUTCOME_PAINT[LOOK_OF[outcome]]),
    ),
    paragraph(
      legend.map(([character, paint, meaning]) => `${paint(character)} ${colour.dim(meaning)}`).join('  '),
      LABEL_WIDTH,
    ),
  ];
}

function workerCells(
  spans: readonly StateSpan[],
  allMarks: readonly Mark[],
  columnOf: ColumnOf,
): (Glyph | undefined)[] {
  const cells = Array.from<Glyph | undefined>({ length: COLUMNS });
  for (const { state, fromMs, toMs } of spans) cells.fill(GLYPHS[state], columnOf(fromMs), columnOf(toMs) + 1);
  for (const { kind, atMs } of allMarks)
    if (kind === 'death' || kind === 'clean-exit') cells[columnOf(atMs)] = GLYPHS[kind];
  return cells;
}

/** Each label starts with its pointer. Its text stands before the pointer, or is left out, if there is no room after. */
function labelled(labels: readonly (readonly [column: number, label: string])[]): string {
  const cells = Array.from({ length: COLUMNS + MARGIN }, () => ' ');
  for (const [column, label] of labels) cells[column] = label.charAt(0);
  for (const [column, label] of labels) {
    const text = [...label.slice(1)];
    const isFree = (from: number): boolean =>
      from >= 0 && cells.slice(from, from + text.length + 1).join('') === ' '.repeat(text.length + 1);
    if (isFree(column + 1)) cells.splice(column + 1, text.length, ...text);
    else if (isFree(column - text.length - 1)) cells.splice(column - text.length, text.length, ...text);
  }
  return cells.join('');
}

function bars(counts: readonly number[]): string {
  const most = Math.max(LEVELS.length, highest(counts) ?? 0);
  return counts.map((count) => LEVELS[Math.ceil((count / most) * LEVELS.length) - 1] ?? ' ').join('');
}

function inFlightRow(requests: readonly Unit[], columnOf: ColumnOf): string {
  const counts = Array.from({ length: COLUMNS }, () => 0);
  for (const { writtenMs, endedMs } of requests) {
    if (writtenMs === undefined) continue;
    for (let column = columnOf(writtenMs); column <= columnOf(endedMs); column++)
      counts[column] = (counts[column] ?? 0) + 1;
  }
  return bars(counts);
}

/** Requests that end close together are shown as their total. Where there is no room for totals, the row is bars. */
function outcomeRow(requests: readonly Unit[], wanted: OutcomeOf, columnOf: ColumnOf): string {
  const byColumn = tally(requests.map(({ outcome, endedMs }) => (outcome === wanted ? columnOf(endedMs) : undefined)));
  const counts = Array.from({ length: COLUMNS }, (_, column) => byColumn.get(column) ?? 0);
  let row = '';
  for (const { 0: cluster, index } of bars(counts).matchAll(/\S+/g)) {
    if (cluster.length > WIDEST_CLUSTER || (row !== '' && row.length >= index)) return bars(counts);
    row = row.padEnd(index) + sum(counts.slice(index, index + cluster.length));
  }
  return row;
}
