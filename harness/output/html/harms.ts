/** Totals of what a run can lose beside its requests: writes, flows and invariants. */

import { pluralise } from '../../core/primitives/format.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import type { ItemTag } from '../../kinds/work-items.js';
import { figure, outcomeIcon } from '../timeline/badges.js';
import { type Content, type Markup, markup } from '../timeline/markup.js';
import { totalLink } from './badges.js';

interface Harm {
  readonly metric: string;
  readonly noun: string;
  /** Of the requests behind the total. The invariants have a list of their own. */
  readonly tag?: ItemTag;
}

const HARMS: readonly Harm[] = [
  { metric: 'writesLost', noun: 'lost write', tag: 'lost-write' },
  { metric: 'flowsBroken', noun: 'broken flow', tag: 'broken-flow' },
  { metric: 'invariantsBroken', noun: 'broken invariant' },
];

type Counted = Harm & { readonly count: number };

/** Those that the run measured. */
function harmsOf({ metrics }: RunResult): Counted[] {
  return HARMS.flatMap((harm) => {
    const count = metrics[harm.metric];
    return typeof count === 'number' ? { ...harm, count } : [];
  });
}

const lookIn = ({ verdict }: RunResult): string => (verdict === 'pass' ? 'allowed' : 'dropped');

function link(id: string, { tag, count, noun }: Counted, content: Markup, style: string): Markup {
  return tag
    ? totalLink(id, { tag, total: { count, noun } }, content, style)
    : markup`<a class="${style}" href="#${id}-invariants">${content}</a>`;
}

export function harmTiles(id: string, result: RunResult): Markup[] {
  return harmsOf(result).map((harm) => {
    const content = markup`<b>${figure(harm.count)}</b><span>${outcomeIcon('dropped')}${harm.noun}${harm.count !== 1 && 's'}</span>`;
    return link(id, harm, content, `total harm ${harm.count > 0 ? lookIn(result) : 'none'}`);
  });
}

export function harmLinks(id: string, result: RunResult): Content {
  const links = harmsOf(result)
    .filter(({ count }) => count > 0)
    .map((harm) =>
      link(id, harm, markup`${outcomeIcon('dropped')}${pluralise(harm.count, harm.noun)}`, lookIn(result)),
    );
  return links.length > 0 && markup`<span class="counts">${links}</span>`;
}
