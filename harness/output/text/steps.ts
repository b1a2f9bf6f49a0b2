/** The table of a hunt's steps, as the terminal and the page share it. */

import { group, groups } from 'd3-array';
import { formatList, formatNumber, pluralise } from '../../core/primitives/format.js';
import { SIDES, type Side } from '../../core/world/steps.js';
import {
  type HuntSummary,
  STEP_FAULTS,
  type StepCell,
  type StepFailure,
  type StepFault,
  type StepsSummary,
  type TriedStep,
} from '../../kinds/experiment/hunt-summary.js';

const WARNING_WORDS: Readonly<Record<string, string>> = {
  'exits-with-service': 'exits',
  'hangs-with-service': 'hangs',
};
const MODELS: Readonly<Partial<Record<StepFault, string>>> = {
  'power-loss':
    'A power loss drops all data that was not synced, and keeps new names and truncations, as a file system with a journal may.',
  'power-loss-strict':
    'A strict power loss drops the names that were not synced too. POSIX allows that, and common file systems keep more.',
};

export interface StepColumn {
  readonly fault: StepFault;
  readonly side: Side;
}

/** Undefined where the fault does not apply, or is another shard's. */
export type ShownCell =
  | { readonly word: string; readonly look: TriedStep['outcome'] | 'warned' | 'left'; readonly tried?: TriedStep }
  | undefined;

export interface StepTable {
  readonly columns: readonly StepColumn[];
  readonly routes: readonly {
    readonly title: string;
    readonly rows: readonly {
      readonly label: string;
      readonly afterAnswer: boolean;
      readonly cells: readonly ShownCell[];
    }[];
  }[];
}

export function stepTable({ steps = [], stepsLeft = [] }: Partial<StepsSummary>): StepTable {
  const all: (StepCell | TriedStep)[] = [...steps, ...stepsLeft].sort((a, b) => a.step - b.step);
  const faults = STEP_FAULTS.filter((fault) => all.some((cell) => cell.fault === fault));
  const columns = faults.flatMap((fault) => SIDES.map((side) => ({ fault, side })));
  const titleOf = ({ route, request = route }: StepCell): string =>
    route === request ? route : `${route}: ${request}`;
  const routes = groups(all, titleOf).map(([title, ofRoute]) => ({
    title,
    rows: [...group(ofRoute, ({ step }) => step).values()].map((cells) => ({
      label: cells[0]?.label ?? '',
      afterAnswer: cells[0]?.afterAnswer ?? false,
      cells: columns.map(({ fault, side }) =>
        shownCell(cells.find((cell) => cell.fault === fault && cell.side === side)),
      ),
    })),
  }));
  return { columns, routes };
}

function shownCell(cell: StepCell | TriedStep | undefined): ShownCell {
  if (!cell) return undefined;
  if (!('outcome' in cell)) return { word: 'left', look: 'left' };
  const warned = cell.outcome === 'held' && WARNING_WORDS[cell.warnings?.[0]?.code ?? ''];
  return { word: warned || cell.outcome, look: warned ? 'warned' : cell.outcome, tried: cell };
}

/** What a reader of the table needs to know. */
export function describeSteps({ steps = [], stepsLeft = [], shard }: Partial<HuntSummary>): string[] {
  const all = [...steps, ...stepsLeft];
  const count = new Set(all.map(({ step }) => step)).size;
  const held = stepsLeft.length === 0 && steps.every(({ outcome }) => outcome === 'held');
  const equal = steps.filter(({ sameAs }) => sameAs !== undefined).length;
  return [
    ...(shard ? [`This is shard ${shard.index} of ${shard.of}. The other shards try the rest.`] : []),
    ...(held && !shard ? [count === 1 ? 'The one step held.' : `All ${formatNumber(count)} steps held.`] : []),
    '"Before": the step has had no effect yet. "After": the step has had its effect, and the next has not begun.',
    ...(held ? ['Work that only later requests or items do was not tried.'] : []),
    ...(equal > 0
      ? [`${pluralise(equal, 'cell takes its', 'cells take their')} result from a run that left the same state.`]
      : []),
    ...STEP_FAULTS.flatMap((fault) => (all.some((cell) => cell.fault === fault) && MODELS[fault]) || []),
  ];
}

/** Failures with one finding and one fix. `moments` are the others. */
export interface AlikeFailures extends StepFailure {
  readonly moments: readonly string[];
}

export function failuresOf({ steps = [] }: Partial<StepsSummary>): AlikeFailures[] {
  const failures = steps
    .toSorted((a, b) => STEP_FAULTS.indexOf(a.fault) - STEP_FAULTS.indexOf(b.fault))
    .flatMap(({ failure, sameAs }) => (failure && sameAs === undefined ? failure : []));
  return groups(failures, ({ finding, fix }) => `${finding} ${fix}`).flatMap(([, [first, ...others]]) =>
    first ? { ...first, moments: [...new Set(others.map(({ moment }) => moment))] } : [],
  );
}

export function warningsOf({ steps = [] }: Partial<StepsSummary>): { code: string; seen: string; fix: string }[] {
  const all = steps.flatMap(({ warnings = [], ...cell }) => warnings.map((warning) => ({ ...warning, cell })));
  return groups(all, ({ code }) => code).flatMap(([code, alike]) => {
    const [first] = alike;
    const services = formatList([...new Set(alike.map(({ cell }) => `${cell.fault} of ${cell.label.split(':')[0]}`))]);
    return first ? { code, seen: `At a ${services}: ${first.message}`, fix: first.fix } : [];
  });
}
