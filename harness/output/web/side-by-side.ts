import { whatDiffers } from '../timeline/setting-differences.js';
import { part } from './dom.js';
import type { TimelineView } from './timeline.js';
import { Zoom } from './zoom.js';

const MAX_LENGTH_RATIO = 8;

/** Puts the two runs that are ticked, or that the page was written for, beside each other on one time axis. */
export function attachPairing(section: HTMLElement, timelines: ReadonlyMap<string, TimelineView>): void {
  const sides = part(section, '.sides');
  const shareZoom = (pair: readonly TimelineView[]): void => {
    const lengthsMs = pair.map(({ data }) => data.timeline.endMs);
    // On one axis with a far longer run, a short one would be a sliver.
    if (Math.max(...lengthsMs) > MAX_LENGTH_RATIO * Math.min(...lengthsMs)) return;
    const zoom = new Zoom(Math.max(...lengthsMs));
    for (const timeline of pair) timeline.follow(zoom);
  };
  shareZoom([...timelines.values()].filter(({ card }) => sides.contains(card)));

  let ticked: HTMLInputElement[] = [];
  let putBack: (() => void)[] = [];
  const moveToSides = (timeline: TimelineView): (() => void) => {
    const place = document.createComment('');
    timeline.card.replaceWith(place);
    sides.append(timeline.card);
    timeline.card.open = true;
    return () => {
      place.replaceWith(timeline.card);
      timeline.follow();
    };
  };

  const boxes = [...document.querySelectorAll<HTMLInputElement>('.overview input')];
  const showTicked = (): void => {
    ticked = [...new Set([...ticked, ...boxes])].filter(({ checked }) => checked);
    for (const box of ticked.splice(0, ticked.length - 2)) box.checked = false;
    for (const undo of putBack.splice(0)) undo();

    const [a, b] = ticked.flatMap(({ value }) => timelines.get(value) ?? []);
    section.hidden = !a || !b;
    if (!a || !b) return;
    part(section, '.differs').innerHTML = whatDiffers(a.data, b.data).text;
    putBack = [a, b].map(moveToSides);
    shareZoom([a, b]);
  };
  for (const box of boxes)
    box.addEventListener('change', () => {
      showTicked();
      if (section.hidden) return;
      section.focus();
      section.scrollIntoView();
    });
  // After Back, a browser ticks the boxes again, with no event, just after the page is shown.
  if (boxes.length > 0) addEventListener('pageshow', () => setTimeout(showTicked));
}
