/** Where a secret stands in a text. */
export interface Span {
  readonly from: number;
  readonly to: number;
  /** What the text calls it. */
  readonly name?: string;
}

export const shifted = (spans: readonly Span[], by: number): Span[] =>
  spans.map((span) => ({ ...span, from: span.from + by, to: span.to + by }));

/** Spans that overlap are replaced as one, so that both are hidden whole. */
export function replaceSpans(
  text: string,
  spans: readonly Span[],
  replacement: (secret: string, name: string | undefined) => string,
): string {
  const joined: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && span.from < last.to)
      joined[joined.length - 1] = { from: last.from, to: Math.max(last.to, span.to), name: last.name ?? span.name };
    else joined.push(span);
  }
  const pieces = joined.map(
    ({ from, to, name }, index) =>
      text.slice(joined[index - 1]?.to ?? 0, from) + replacement(text.slice(from, to), name),
  );
  return pieces.join('') + text.slice(joined.at(-1)?.to ?? 0);
}
