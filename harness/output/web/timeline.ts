import type { Filter } from '../timeline/badges.js';
import type { LogLine } from '../timeline/log.js';
import { markup } from '../timeline/markup.js';
import { timelineSvg } from '../timeline/svg/inline-svg.js';
import type { DrawnItem, RunData } from '../timeline/timeline.js';
import { part } from './dom.js';
import { requestLog, unpackLog } from './request-log.js';
import { describeRequest, flowTable, matches, moment, requestsMatching, requestTable } from './requests.js';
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
  #log: Promise<readonly LogLine[]> | undefined;
  #timesMoreLog = 0;
  /** The view last drawn, to skip the repeated draws that are requested as the page opens. */
  #drawn = '';

  constructor(card: HTMLDetailsElement) {
    this.card = card;
    this.canvas = part(card, '.canvas');
    this.data = JSON.parse(part(card, 'script').textContent ?? '');
    const { requests, ofHarm = [] } = this.data.timeline;
    this.#requests = new Map([...requests, ...ofHarm].map((request) => [request.id, request]));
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

  async choose(id: number | undefined): Promise<void> {
    const chosen = this.#requests.get(id ?? Number.NaN);
    const detail = part(this.card, '.detail');
    this.#chosen = chosen;
    if (chosen) this.zoom.reveal(chosen.endedMs);
    const { timeline } = this.data;
    detail.hidden = !chosen;
    detail.innerHTML = chosen
      ? markup`<h4>${describeRequest(chosen, timeline)}</h4>${flowTable(chosen, timeline)}<div class="log"></div>`.text
      : '';
    this.#paint();
    this.showCaption(undefined);
    this.#timesMoreLog = 0;
    await this.#showLog();
  }

  /** Brings the detail of the chosen request into view. */
  async chooseFromList(id: number): Promise<void> {
    await this.choose(id);
    part(this.card, '.detail').scrollIntoView({ block: 'nearest' });
  }

  async showMoreLog(): Promise<void> {
    this.#timesMoreLog++;
    await this.#showLog();
    this.card.querySelector<HTMLElement>('.detail .log > :last-child')?.focus();
  }

  async #showLog(): Promise<void> {
    if (!this.#chosen || this.data.timeline.log.length === 0) return;
    this.#log ??= unpackLog(this.data);
    const log = await this.#log;
    if (!this.#chosen) return;
    const box = part(this.card, '.detail .log');
    box.innerHTML = requestLog(this.#chosen, log, this.data.timeline, this.#timesMoreLog).text;
    const error = box.querySelector('mark');
    if (error) part(box, 'pre').scrollTop = error.offsetTop - part(box, 'pre').clientHeight / 2;
  }

  /** Zooms round the end of the chosen request, if there is one. */
  scale(factor: number): void {
    if (this.#chosen) this.zoom.reveal(this.#chosen.endedMs);
    this.zoom.scale(factor, this.#chosen?.endedMs);
  }

  /** Selects the next or the previous request that matches the filter. */
  step(by: 1 | -1): void {
    const listed = requestsMatching(this.data.timeline, this.#filter);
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
      element.classList.toggle('faded', element instanceof SVGElement && !(request && matches(request, this.#filter)));
      element.classList.toggle('chosen', request === this.#chosen);
    }
  }
}
