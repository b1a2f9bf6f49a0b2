import type { Outcome } from '../history/request-table.js';
import type { Label } from '../primitives/label.js';
import type { LazyList } from '../primitives/lazy-list.js';
import type { Span } from '../primitives/span.js';

/** A request, an item or a message, as far as a timeline needs it. */
export interface WorkItem {
  readonly id: number;
  readonly plannedMs: number;
  /** When work on it could begin, if it ever could. */
  readonly writtenMs?: number;
  readonly endedMs: number;
  readonly outcome: string;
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
  detailOf(item: Each): WorkItemDetail;
}

/** How a kind's work items are named and shown. */
export interface WorkUnit {
  readonly noun: string;
  /** The heading over all of them. */
  readonly label: Label;
  /** The metric that counts them all. */
  readonly total: string;
  /** What an item is called while it is being worked on. */
  readonly active: string;
  /** Each item ends in exactly one, the best of which comes first. Each is a metric, and is drawn as a request's outcome is. */
  readonly outcomes: Readonly<Record<string, Outcome>>;
}
