import type { OutcomeOf } from '../experiment/names.js';
import type { Span } from '../history/generation.js';
import type { LazyList } from '../primitives/lazy-list.js';

/** A request, an item or a message, as far as a timeline needs it. */
export interface WorkItem {
  readonly id: number;
  readonly plannedMs: number;
  /** When work on it could begin, if it ever could. */
  readonly writtenMs?: number;
  readonly endedMs: number;
  readonly outcome: OutcomeOf;
}

/** What there is to say of one that is shown by itself. */
export interface WorkItemDetail {
  /** Where it is not known by its number. */
  readonly name?: string;
  /** The status, the cause of a drop, or the like. */
  readonly how: string;
  readonly generation?: number;
  readonly replica?: number;
  readonly stage?: string;
  /** What it fell to, as the end of a sentence. */
  readonly why?: string;
  /** Each time that work on it began. */
  readonly startsMs?: readonly number[];
}

/** Days on which a site's runs go alike. */
export interface CalendarSpan extends Span {
  readonly state: 'onTarget' | 'offTarget' | 'drifted' | 'doubled' | 'notRun';
  /** The local time, or why there is none. */
  readonly label: string;
}

export interface Calendar {
  /** The moment that times count from. */
  readonly originMs: number;
  readonly rows: readonly { readonly site: string; readonly spans: readonly CalendarSpan[] }[];
}

export interface WorkItems<Each extends WorkItem = WorkItem> {
  readonly all: LazyList<Each>;
  /** For a queue: each change in how many messages wait. */
  readonly backlog?: readonly (readonly [atMs: number, messages: number])[];
  /** For a schedule, which is drawn as this in place of its units. */
  readonly calendar?: Calendar;
  detailOf(unit: Each): WorkItemDetail;
}
