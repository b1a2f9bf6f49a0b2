import type { Outcome } from '../../core/history/request-table.js';
import type { ItemTag } from '../../kinds/work-items.js';
import { type Markup, markup } from './markup.js';
import { outcomeSymbol } from './svg/symbols.js';
import type { DrawnItem } from './timeline.js';

/** An outcome as it reads in a sentence: `deadLettered` is "dead-lettered". */
export const wordFor = (outcome: string): string => outcome.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

/** Selects the requests that match all these fields. */
export interface Filter extends Partial<Pick<DrawnItem, 'outcome' | 'how' | 'stage' | 'why' | 'route'>> {
  readonly tag?: ItemTag;
  /** With a tag: what has it, as in "3 lost writes". The page may hold only some of those. */
  readonly total?: { readonly count: number; readonly noun: string };
}

export function outcomeIcon(look: Outcome): Markup {
  return markup`<svg class="picture icon ${look}" viewBox="-6 -6 12 12" aria-hidden="true">${outcomeSymbol(look, 0, 0, 4)}</svg>`;
}

export const figure = (value: number | boolean | null | undefined): string =>
  typeof value === 'number' ? value.toLocaleString('en') : String(value ?? '–');
