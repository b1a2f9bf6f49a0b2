import type { Outcome } from '../../../core/history/request-table.js';
import { type Content, type Markup, markup } from '../markup.js';

/** Each outcome has its own shape, so that colour is never the only difference. */
export function outcomeSymbol(outcome: Outcome, x: number, y: number, r: number): Markup {
  switch (outcome) {
    case 'answered':
      return markup`<circle class="symbol" cx="${x}" cy="${y}" r="${r}"/>`;
    case 'rejected':
      return markup`<path class="symbol" d="M${x} ${y - r * 1.2}l${r * 1.15} ${r * 2.1}h${-r * 2.3}z"/>`;
    case 'dropped':
      return cross(x, y, r);
  }
}

export function cross(x: number, y: number, r: number): Markup {
  return markup`<path class="cross" d="M${x - r} ${y - r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}"/>`;
}

/** The `d` of a line through the values. One that is null breaks the line. */
export function linePath(
  values: readonly (number | null)[],
  x: (index: number) => number | undefined,
  y: (value: number) => number,
): Content {
  return values.map(
    (value, at) => value !== null && markup`${(values[at - 1] ?? null) === null ? 'M' : 'L'}${x(at)} ${y(value)}`,
  );
}
