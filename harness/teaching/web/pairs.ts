import { type Markup, markup } from '../../output/timeline/markup.js';

export function pairsMarkup(pairs: readonly (readonly [name: string, value: string])[]): Markup {
  return markup`<dl class="pairs">${pairs.map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}
