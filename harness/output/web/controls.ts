/** The pointer, the keyboard and the buttons of a timeline. */
import { scaleLinear } from 'd3-scale';
import { MARGINS_PX } from '../timeline/svg/draw.js';
import { closest, part } from './dom.js';
import type { TimelineView } from './timeline.js';

/** A shorter drag is a click. */
const LEAST_DRAG_PX = 6;

const ACTIONS = {
  in: (timeline) => timeline.scale(0.5),
  out: (timeline) => timeline.scale(2),
  earlier: ({ zoom }) => zoom.pan(-0.25),
  later: ({ zoom }) => zoom.pan(0.25),
  reset: ({ zoom }) => zoom.reset(),
  next: (timeline) => timeline.step(1),
  previous: (timeline) => timeline.step(-1),
  unchoose: (timeline) => timeline.choose(undefined),
  more: (timeline) => timeline.listMore(),
  'more-log': (timeline) => timeline.showMoreLog(),
  close: (timeline) => timeline.list(undefined),
} satisfies Record<string, (timeline: TimelineView) => void>;
type Action = keyof typeof ACTIONS;

const KEYS: Readonly<Record<string, Action>> = {
  '+': 'in',
  '=': 'in',
  '-': 'out',
  '0': 'reset',
  ArrowLeft: 'earlier',
  ArrowRight: 'later',
  ArrowDown: 'next',
  ArrowUp: 'previous',
  Escape: 'unchoose',
};

export function attachControls(timeline: TimelineView): void {
  const { card, canvas } = timeline;
  const captionPointedAt = (event: Event): void =>
    timeline.showCaption(closest(event, '[data-request], [data-tip]')?.dataset);

  card.addEventListener('click', (event) => {
    const action = closest(event, '[data-action]')?.dataset.action as Action | undefined;
    const request = closest(event, '[data-request]')?.dataset.request;
    if (action) ACTIONS[action](timeline);
    else if (request && closest(event, 'table')) timeline.chooseFromList(Number(request));
    else if (request) timeline.choose(Number(request));
    else if (closest(event, '.canvas')) captionPointedAt(event);
  });
  card.addEventListener('keydown', (event) => {
    const action = KEYS[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    // Outside the drawing, the arrow keys scroll a list or a log.
    if (event.key.startsWith('Arrow') && !closest(event, '.canvas')) return;
    event.preventDefault();
    ACTIONS[action](timeline);
  });
  // A scroll under a resting pointer fires pointerover, which would replace what the keyboard has chosen.
  canvas.addEventListener('pointermove', captionPointedAt);
  canvas.addEventListener('pointerleave', () => timeline.showCaption(undefined));
  canvas.addEventListener('dblclick', () => timeline.zoom.reset());
  attachZoomGestures(timeline);
}

function attachZoomGestures(timeline: TimelineView): void {
  const { canvas } = timeline;
  const xOf = ({ clientX }: MouseEvent): number => clientX - canvas.getBoundingClientRect().left;
  const timeAt = (x: number): number => {
    const { fromMs, toMs } = timeline.zoom.view;
    return scaleLinear([MARGINS_PX.left, canvas.clientWidth - MARGINS_PX.right], [fromMs, toMs]).clamp(true)(x);
  };

  // A pinch on a touchpad arrives as the wheel with Ctrl. The plain wheel is left to scroll the page.
  canvas.addEventListener('wheel', (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    timeline.zoom.scale(1.005 ** event.deltaY, timeAt(xOf(event)));
  });

  canvas.addEventListener('pointerdown', (down) => {
    const drag = new AbortController();
    const startX = xOf(down);
    const brush = (x: number): void => {
      const rect = part<SVGElement>(canvas, '.brush');
      rect.setAttribute('x', `${Math.min(x, startX)}`);
      rect.setAttribute('width', `${Math.abs(x - startX)}`);
    };
    const end = (event: PointerEvent): void => {
      drag.abort();
      brush(startX);
      const x = xOf(event);
      if (event.type === 'pointerup' && Math.abs(x - startX) >= LEAST_DRAG_PX) {
        timeline.zoom.show(timeAt(Math.min(x, startX)), timeAt(Math.max(x, startX)));
      }
    };
    addEventListener('pointermove', (event) => brush(xOf(event)), { signal: drag.signal });
    for (const type of ['pointerup', 'pointercancel'] as const) addEventListener(type, end, { signal: drag.signal });
  });
}
