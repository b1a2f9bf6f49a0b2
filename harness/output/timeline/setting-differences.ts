import { changedKeys } from '../../core/primitives/changed-keys.js';
import { type Markup, markup } from './markup.js';
import type { RunData } from './timeline.js';

const MOST_SETTINGS = 5;

/** A table of the settings that differ between two runs. */
export function whatDiffers(a: Pick<RunData, 'settings'>, b: Pick<RunData, 'settings'>): Markup {
  const changes = changedKeys(a.settings, b.settings);
  if (changes.length === 0) return markup`<p>The settings are the same.</p>`;
  const rows = changes.map(
    (change) =>
      markup`<tr><td class="set">${change.a ?? 'not set'}</td><th class="key" scope="row">${change.key}</th><td class="set">${change.b ?? 'not set'}</td></tr>`,
  );
  const table = markup`<table>${rows}</table>`;
  return changes.length > MOST_SETTINGS
    ? markup`<details><summary>${changes.length} settings differ</summary>${table}</details>`
    : table;
}
