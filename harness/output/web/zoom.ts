import type { Span } from '../../core/primitives/span.js';

const NARROWEST_MS = 1;

/** The time span that is in view. Timelines that lie side by side share one. */
export class Zoom extends EventTarget {
  view: Span;
  readonly #endMs: number;

  constructor(endMs: number) {
    super();
    this.#endMs = endMs;
    this.view = { fromMs: 0, toMs: endMs };
  }

  show(fromMs: number, toMs: number): void {
    const lengthMs = Math.min(this.#endMs, Math.max(NARROWEST_MS, toMs - fromMs));
    const startMs = Math.max(0, Math.min(fromMs, this.#endMs - lengthMs));
    this.view = { fromMs: startMs, toMs: startMs + lengthMs };
    this.dispatchEvent(new Event('change'));
  }

  reset(): void {
    this.show(0, this.#endMs);
  }

  /** `aroundMs` stays where it is on the screen. */
  scale(factor: number, aroundMs = (this.view.fromMs + this.view.toMs) / 2): void {
    const { fromMs, toMs } = this.view;
    this.show(aroundMs - (aroundMs - fromMs) * factor, aroundMs + (toMs - aroundMs) * factor);
  }

  pan(share: number): void {
    const { fromMs, toMs } = this.view;
    this.show(fromMs + (toMs - fromMs) * share, toMs + (toMs - fromMs) * share);
  }

  /** Moves only if the moment cannot be seen. */
  reveal(atMs: number): void {
    const { fromMs, toMs } = this.view;
    const halfMs = (toMs - fromMs) / 2;
    if (atMs < fromMs || atMs > toMs) this.show(atMs - halfMs, atMs + halfMs);
  }
}
