import type { Filter } from '../timeline/badges.js';
import { timelineSvg } from '../timeline/svg/inline-svg.js';
import type { DrawnItem, RunData } from '../timeline/timeline.js';
import { part } from './dom.js';
import { describeRequest, matches, moment, requestLog, requestTable } from './requests.js';
import { Zoom } from './zoom.js';

const ROWS_AT_A_TIME = 200;

/** One run's timeline and list of requests: what is in view, filtered and chosen. */
export class TimelineView {
  readonly card: HTMLDetailsElement;
  readonly canvas: HTMLElement;
  readonly data: RunData;
  zoom: Zoom;

  readonly #requests: ReadonlyMap<number, DrawnItem>;
  readonly #caption: HTMLElement;
  readonly #hint: string;
  #filter: Filter = {};
  #rowsListed = 0;
  /** The link that opened the list, which gets the focus back. */
  #opener: HTMLElement | undefined;
  #chosen: DrawnItem | undefined;
  /** The view last drawn, to skip the repeated draws that are requested as the page opens. */
  #drawn = '';

  constructor(card: HTMLDetailsElement) {
    this.card = card;
    this.canvas = part(card, '.canvas');
    this.data = JSON.parse(part(card, 'script').textContent ?? '');
    this.#requests = new Map(this.data.timeline.requests.map((request) => [request.id, request]));
    this.#caption = part(card, 'output');
    this.#hint = this.#caption.textContent ?? '';
    this.zoom = new Zoom(this.data.timeline.endMs);
    this.follow(this.zoom);
    card.addEventListener('toggle', this.#draw);
    new ResizeObserver(() => requestAnimationFrame(this.#draw)).observe(this.canvas);
  }

  follow(zoom = new Zoom(this.data.timeline.endMs)): void {
    this.zoom.removeEventListener('change', this.#draw);
    this.zoom = zoom;
    zoom.addEventListener('change', this.#draw);
    this.#draw();
  }

  /** Lists the requests that match the filter, and fades the others. With no filter, closes the list. */
  list(filter: Filter | undefined, opener?: HTMLElement): void {
    const box = part(this.card, '.requests');
    [this.#filter, this.#rowsListed] = [filter ?? {}, ROWS_AT_A_TIME];
    box.hidden = !filter;
    box.innerHTML = filter ? requestTable(this.data.timeline, filter, this.#rowsListed).text : '';
    this.#paint();
    (filter ? box : this.#opener)?.focus();
    this.#opener = opener;
  }

  listMore(): void {
    const box = part(this.card, '.requests');
    const firstNew = this.#rowsListed;
    this.#rowsListed += ROWS_AT_A_TIME;
    box.innerHTML = requestTable(this.data.timeline, this.#filter, this.#rowsListed).text;
    this.#paint();
    box.querySelectorAll<HTMLElement>('td button')[firstNew]?.focus();
  }

  choose(id: number | undefined): void {
    const chosen = this.#requests.get(id ?? Number.NaN);
    const detail = part(this.card, '.detail');
    this.#chosen = chosen;
    if (chosen) this.zoom.reveal(chosen.endedMs);
    detail.hidden = !chosen || this.data.timeline.log.length === 0;
    detail.innerHTML = chosen ? requestLog(chosen, this.data.timeline).text : '';
    this.#paint();
    this.showCaption(undefined);
  }

  /** Zooms round the end of the chosen request, if there is one. */
  scale(factor: number): void {
    if (this.#chosen) this.zoom.reveal(this.#chosen.endedMs);
    this.zoom.scale(factor, this.#chosen?.endedMs);
  }

  /** Selects the next or the previous request that matches the filter. */
  step(by: 1 | -1): void {
    const listed = this.data.timeline.requests.filter((request) => matches(request, this.#filter));
    const at = this.#chosen ? listed.indexOf(this.#chosen) : -1;
    const firstInView = listed.find(({ endedMs }) => endedMs >= this.zoom.view.fromMs);
    this.choose((at < 0 ? firstInView : (listed[at + by] ?? this.#chosen))?.id);
  }

  /** Captions what the pointer is on, or else the chosen request. */
  showCaption(pointedAt: DOMStringMap | undefined): void {
    const { request, tip, from, to } = pointedAt ?? {};
    const subject = tip ? undefined : (this.#requests.get(Number(request)) ?? this.#chosen);
    const when = [from, to].flatMap((atMs) => (atMs ? moment(Number(atMs), this.data.timeline) : [])).join(' to ');
    this.#caption.textContent = subject
      ? describeRequest(subject, this.data.timeline)
      : tip
        ? `${tip} · ${when}`
        : this.#hint;
    this.#caption.classList.toggle('telling', Boolean(subject || tip));
  }

  readonly #draw = (): void => {
    const view = { ...this.zoom.view, widthPx: this.card.open ? this.canvas.clientWidth : 0 };
    if (view.widthPx === 0 || JSON.stringify(view) === this.#drawn) return;
    this.#drawn = JSON.stringify(view);
    this.canvas.innerHTML = timelineSvg(this.data.timeline, view).text;
    this.#paint();
  };

  #paint(): void {
    for (const element of this.card.querySelectorAll<SVGElement | HTMLElement>('[data-request]')) {
      const request = this.#requests.get(Number(element.dataset.request));
      element.classList.toggle('faded', !request || !matches(request, this.#filter));
      element.classList.toggle('chosen', request === this.#chosen);
    }
  }
}
