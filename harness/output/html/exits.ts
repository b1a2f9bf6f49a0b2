import { shownExits, type WithExits } from '../text/exits.js';
import { type Content, markup } from '../timeline/markup.js';

export function exitBlocks(run: WithExits): Content {
  return shownExits(run).map(
    ({ heading, lines, footer }) =>
      markup`<section class="exit"><p>${heading}</p>${
        lines.length > 0 && markup`<pre tabindex="0">${lines.map((line) => markup`${line}\n`)}</pre>`
      }${footer && markup`<small>${footer}</small>`}</section>`,
  );
}
