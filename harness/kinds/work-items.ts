import type { Outcome } from '../core/history/request-table.js';
import type { Label } from '../core/primitives/label.js';
import type { LazyList } from '../core/primitives/lazy-list.js';
import type { Span } from '../core/primitives/span.js';

/** A request, an item or a message, as far as a timeline needs it. */
export interface WorkItem {
  readonly id: number;
  readonly plannedMs: number;
  /** When work on the item could begin, if it ever could. */
  readonly writtenMs?: number;
  readonly endedMs: number;
  readonly outcome: string;
}

/** The number is an index into a result's `brokenFlows`. */
export type ItemTag = 'lost-write' | 'broken-flow' | `broken-flow-${number}`;

/** The details of a work item that is shown by itself. */
export interface WorkItemDetail {
  /** Set for an item that is known by a name rather than by its number. */
  readonly name?: string;
  /** The status, the cause of a drop, or the like. */
  readonly how: string;
  readonly route?: string;
  readonly flow?: number;
  /** The totals that count the item, beside that of its outcome. */
  readonly tags?: readonly ItemTag[];
  /** What the tags stand for, as a clause. */
  readonly harm?: string;
  readonly generation?: number;
  readonly replica?: number;
  readonly stage?: string;
  /** What the outcome is blamed on, as the end of a sentence. */
  readonly why?: string;
  /** Each time that work on the item began. */
  readonly startsMs?: readonly number[];
}

/** Consecutive days on which a site's runs have the same state. */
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
  /** For an audited run: when each write that was then lost had been answered. */
  readonly lostWritesMs?: LazyList<number>;
  /** The method and path of each route of a mix or a flow, by its name. */
  readonly requestLines?: Readonly<Record<string, string>>;
  /** For a queue: each change in how many messages wait. */
  readonly backlog?: readonly (readonly [atMs: number, messages: number])[];
  /** For a schedule, whose timeline shows a calendar in place of work items. */
  readonly calendar?: Calendar;
  /** Items that explain a harm, even if they went well: a write that was lost, or a step of a flow that broke. */
  isOfHarm?(item: Each): boolean;
  detailOf(item: Each): WorkItemDetail;
}

/** How a kind's work items are named and shown. */
export interface WorkUnit {
  readonly noun: string;
  /** The heading over the work items. */
  readonly label: Label;
  /** The metric that counts the work items. */
  readonly total: string;
  /** What an item is called while it is being worked on. */
  readonly active: string;
  /** The possible outcomes, best first. Each is also a metric, and maps to the request outcome that it is drawn as. */
  readonly outcomes: Readonly<Record<string, Outcome>>;
}
