/** The report's script. The page reads without it; this adds zoom, detail and comparison. */

import { attachControls } from './controls.js';
import { closest } from './dom.js';
import { attachPairing } from './side-by-side.js';
import { TimelineView } from './timeline.js';

const timelines = new Map<string, TimelineView>();
for (const card of document.querySelectorAll<HTMLDetailsElement>('details.run:has(.timeline)')) {
  const timeline = new TimelineView(card);
  attachControls(timeline);
  timelines.set(card.id, timeline);
}

const pair = document.getElementById('pair');
if (pair) attachPairing(pair, timelines);

function open(id: string): void {
  const card = document.getElementById(id)?.closest('details');
  if (!(card instanceof HTMLDetailsElement)) return;
  card.open = true;
  card.querySelector('summary')?.focus({ preventScroll: true });
}

open(location.hash.slice(1));
document.addEventListener('click', (event) => {
  const link = closest(event, 'a[href^="#run-"]');
  const id = link?.getAttribute('href')?.slice(1);
  if (!link || !id) return;
  open(id);
  const timeline = timelines.get(id);
  if (timeline && link.dataset.filter !== undefined) {
    event.preventDefault();
    timeline.list(JSON.parse(link.dataset.filter), link);
  }
});
addEventListener('hashchange', () => open(location.hash.slice(1)));
