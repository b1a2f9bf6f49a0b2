/** Tracks each item from the effects file alone. A run updates the tracker live, and the judge replays it. */
import type { EventOf, Verb } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import type { JOBS_OUTCOMES } from './metrics.js';
import type { JobsPlan } from './plan.js';

export interface Item {
  readonly id: string;
  /** The experiment or a `queued` line has named the item. */
  declared: boolean;
  /** The item's lines in the effects file, other than `queued`, in order. */
  readonly lines: EventOf<'effect'>[];
}

export interface ItemResult extends Readonly<Item> {
  readonly outcome: keyof typeof JOBS_OUTCOMES;
}

export class ItemTracker {
  /** In the order in which they were first named. */
  readonly items = new Map<string, Item>();
  /** Items that have not been started, or have been started since they last ended. */
  readonly #unfinished = new Set<string>();

  constructor(declared: JobsPlan['items']) {
    const ids =
      typeof declared === 'number' ? Array.from({ length: declared }, (_, index) => `${index + 1}`) : declared;
    for (const id of ids) this.#itemFor(id).declared = true;
  }

  get allFinished(): boolean {
    return this.items.size > 0 && this.#unfinished.size === 0;
  }

  add(line: EventOf<'effect'>): void {
    const item = this.#itemFor(line.key);
    if (line.verb === 'queued') {
      item.declared = true;
      return;
    }
    item.lines.push(line);
    // A worker resumed after a freeze may log `start` for an item that another has finished. That does not reopen the item.
    if (line.verb === 'start' && timesOf(item, 'done').length === 0) this.#unfinished.add(item.id);
    else this.#unfinished.delete(item.id);
  }

  #itemFor(id: string): Item {
    const known = this.items.get(id);
    if (known) return known;
    const item: Item = { id, declared: false, lines: [] };
    this.items.set(id, item);
    this.#unfinished.add(id);
    return item;
  }
}

export function timesOf({ lines }: Pick<Item, 'lines'>, wanted: Verb): number[] {
  return lines.flatMap(({ verb, atMs }) => (verb === wanted ? atMs : []));
}

/** Each item's outcome. `inspect` can mark an unfinished item as failed or cancelled, but only `done` lines complete it. */
export function itemResults({ items }: JobsPlan, history: History): ItemResult[] {
  const tracker = new ItemTracker(items);
  for (const line of history.all('effect')) tracker.add(line);
  const [view] = history.all('inspected');
  const [failed, cancelled] = [new Set(view?.failed), new Set(view?.cancelled)];

  const outcomeOf = (item: Item): ItemResult['outcome'] => {
    const dones = timesOf(item, 'done').length;
    const last = item.lines.at(-1)?.verb;
    if (dones > 0) return dones === 1 ? 'completed' : 'duplicated';
    if (last === 'cancelled' || cancelled.has(item.id)) return 'cancelled';
    if (last === 'failed' || failed.has(item.id)) return 'failed';
    return last === undefined ? 'lost' : 'stuck';
  };
  return [...tracker.items.values()].map((item) => ({ ...item, outcome: outcomeOf(item) }));
}
