import { bisector } from 'd3-array';

export interface Span {
  readonly fromMs: number;
  readonly toMs: number;
}

const byStart = bisector(({ fromMs }: Span) => fromMs);

/** The last span to begin by `toMs`, if it ends after `fromMs`. The spans must be in order of time. */
export function lastOverlapping<Each extends Span>(
  spans: readonly Each[],
  fromMs: number,
  toMs: number,
): Each | undefined {
  const span = spans[byStart.right(spans, toMs) - 1];
  return span && fromMs < span.toMs ? span : undefined;
}
