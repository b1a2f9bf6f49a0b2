import type { History } from '../../core/history/history.js';
import { highest, sum } from '../../core/primitives/statistics.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { WorkItem, WorkItems } from '../../kinds/work-items.js';
import { wordFor } from '../timeline/badges.js';
import { LOCALES } from '../timeline/locales/index.js';
import { timeTicks } from '../timeline/time-axis.js';
import {
  type Mark,
  marks,
  type StateSpan,
  serviceStates,
  stateSpans,
  type WorkerState,
} from '../timeline/worker-states.js';
import { calendarCells } from './calendar.js';
import { colour, OUTCOME_PAINT, type Paint, paragraph, width } from './style.js';

const LABEL_WIDTH = 16;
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
  unready: ['┄', colour.yellow, STATE_NAMES.unready],
  orphaned: ['╌', colour.magenta, STATE_NAMES.orphaned],
  waiting: ['·', colour.dim, STATE_NAMES.waiting],
  outage: ['_', colour.red, STATE_NAMES.outage],
  'clean-exit': ['○', colour.bold, 'exit 0'],
  death: ['✕', colour.red, 'died'],
};

type ColumnOf = (atMs: number) => number;

/** The worker's states above the requests' outcomes, on one axis. A number counts requests that ended there. */
export function drawTimeline(experiment: Experiment, history: History): string[] {
  const { definition, plan } = experiment;
  const { all: items, backlog, calendar, lostWritesMs = [] } = definition.workItems(plan, history);
  if ((history.generations.length === 0 && !calendar) || history.endMs === 0) return [];
  const columnOf: ColumnOf = (atMs) => Math.max(0, Math.min(COLUMNS - 1, Math.floor((atMs / history.endMs) * COLUMNS)));
  const [allSpans, allMarks] = [stateSpans(history), marks(history)];
  const replicas = [...new Set(history.generations.map(({ replica }) => replica))];
  const ofReplicas = replicas.map((number) => {
    const own = <Each extends { readonly replica: number }>(all: readonly Each[]): Each[] =>
      all.filter(({ replica }) => replica === number);
    return { name: replicas.length > 1 ? `worker ${number}` : 'worker', spans: own(allSpans), marks: own(allMarks) };
  });
  const workers = [...serviceStates(history), ...ofReplicas].map(({ name, spans, marks }) => ({
    name,
    signals: marks.filter(({ kind }) => kind === 'signal' || kind === 'fault'),
    cells: workerCells(spans, marks, columnOf),
  }));
  const legend = Object.values(GLYPHS).filter((glyph) => workers.some(({ cells }) => cells.includes(glyph)));
  const axis = timeTicks(
    { fromMs: 0, toMs: history.endMs },
    COLUMNS / (calendar ? 6 : 14),
    LOCALES.en,
    calendar?.originMs,
  ).map(({ atMs, label }) => [columnOf(atMs), `╷${label}`] as const);
  const row = (label: string, cells: string, paint: Paint = String): string[] =>
    cells.trim() === ''
      ? []
      : [`  ${colour.dim(label.slice(0, LABEL_WIDTH - 3).padEnd(LABEL_WIDTH - 2))}${paint(cells.trimEnd())}`];

  if (calendar) {
    const { rows, key } = calendarCells(calendar, columnOf);
    return [
      ...row('', labelled(axis), colour.dim),
      ...rows.flatMap(([site, cells]) => row(site, cells)),
      paragraph(key, LABEL_WIDTH),
    ];
  }
  return [
    ...row('', labelled(axis), colour.dim),
    ...workers.flatMap(({ name, signals, cells }) => [
      ...row('signals', labelled(signals.map(({ atMs, label }) => [columnOf(atMs), `▼${label}`]))),
      ...row(name, cells.map((glyph) => (glyph ? glyph[1](glyph[0]) : ' ')).join('')),
    ]),
    ...row(definition.unit.active, backlog ? backlogRow(backlog, columnOf) : inFlightRow(items, columnOf), colour.dim),
    ...Object.entries(definition.unit.outcomes).flatMap(([outcome, look]) => {
      const endsMs = items.filter((item) => item.outcome === outcome).map(({ endedMs }) => endedMs);
      return row(wordFor(outcome), outcomeRow(endsMs, columnOf), OUTCOME_PAINT[look]);
    }),
    ...row('lost writes', outcomeRow(lostWritesMs, columnOf), OUTCOME_PAINT.dropped),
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

/** A label is a pointer, then text. With no room after the pointer, the text goes before it or is left out. */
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

function backlogRow(backlog: NonNullable<WorkItems['backlog']>, columnOf: ColumnOf): string {
  const counts = Array.from({ length: COLUMNS }, () => 0);
  for (const [index, [atMs, messages]] of backlog.entries()) {
    const last = columnOf(backlog[index + 1]?.[0] ?? atMs);
    for (let column = columnOf(atMs); column <= last; column++)
      counts[column] = Math.max(counts[column] ?? 0, messages);
  }
  return bars(counts);
}

function inFlightRow(requests: Iterable<WorkItem>, columnOf: ColumnOf): string {
  const counts = Array.from({ length: COLUMNS }, () => 0);
  for (const { writtenMs, endedMs } of requests) {
    if (writtenMs === undefined) continue;
    for (let column = columnOf(writtenMs); column <= columnOf(endedMs); column++)
      counts[column] = (counts[column] ?? 0) + 1;
  }
  return bars(counts);
}

/** Requests that end close together are shown as their total. Where there is no room for totals, the row is bars. */
function outcomeRow(endsMs: Iterable<number>, columnOf: ColumnOf): string {
  const counts = Array.from({ length: COLUMNS }, () => 0);
  for (const endedMs of endsMs) counts[columnOf(endedMs)] = (counts[columnOf(endedMs)] ?? 0) + 1;
  let row = '';
  for (const { 0: cluster, index } of bars(counts).matchAll(/\S+/g)) {
    if (cluster.length > WIDEST_CLUSTER || (row !== '' && row.length >= index)) return bars(counts);
    row = row.padEnd(index) + sum(counts.slice(index, index + cluster.length));
  }
  return row;
}
