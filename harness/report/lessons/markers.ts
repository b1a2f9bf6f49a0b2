import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { BadInputError, type SourceLocation } from '../../primitives/bad-input.js';

/** `<!-- exitdrill NAMES FIGURES [real] [runner=LABEL] -->`, and what stands between it and `<!-- /exitdrill -->`. */
export interface Marker {
  readonly place: SourceLocation;
  readonly names: readonly string[];
  /** Metrics, the keys of settings, or `timeline`. */
  readonly figures: readonly string[];
  /** Given if the marker asks for the accepted real baseline. */
  readonly real?: { readonly runner?: string };
  /** The indentation and `>` characters at the start of the marker's line. */
  readonly indent: string;
  /** The offsets of the text between the two comments. */
  readonly from: number;
  readonly to: number;
}

const COMMENT = /<!--\s*(\/?)\s*exitdrill(?=\s|-->)([^<]*?)-->/gi;

export function findMarkers(text: string, source: string): Marker[] {
  // The parser skips a byte order mark, which would shift the offsets, so a space replaces it.
  const code = codeSpans(fromMarkdown(text.replace(/^\uFEFF/, ' ')));
  const comments = [...text.matchAll(COMMENT)].filter(
    ({ index }) => !code.some(([from, to]) => from <= index && index < to),
  );
  const placeAt = (offset: number): SourceLocation => ({
    source,
    line: text.slice(0, offset).split(/\r\n?|\n/).length,
  });

  return comments.flatMap(({ 0: opening, 1: slash, 2: words = '', index }, position): Marker[] => {
    if (position % 2 === 1) return [];
    const place = placeAt(index);
    const closing = comments[position + 1];
    if (slash)
      throw markerError(
        place,
        'closes a marker that was never opened. Remove it, or put <!-- exitdrill NAME METRIC --> before it.',
      );
    if (!closing?.[1]) throw markerError(place, 'this marker is never closed. Put <!-- /exitdrill --> after it.');
    const indent = /^[\t >]*/.exec(text.slice(text.lastIndexOf('\n', index) + 1, index))?.[0] ?? '';
    return [{ place, ...readWords(words, place), indent, from: index + opening.length, to: closing.index }];
  });
}

function readWords(text: string, place: SourceLocation): Pick<Marker, 'names' | 'figures' | 'real'> {
  const [names, figures, ...options] = text
    .trim()
    .replace(/\s*,\s*/g, ',')
    .split(/\s+/);
  if (!names || !figures) {
    throw markerError(
      place,
      'a marker needs an experiment and a metric, as in <!-- exitdrill graceful-50ms dropped -->.',
    );
  }
  const unknown = options.find((option) => !/^(real|runner=.+)$/.test(option));
  if (unknown)
    throw markerError(
      place,
      `"${unknown}" is not an option of a marker. Use real or runner=LABEL, and commas between metrics.`,
    );
  const runner = options.find((option) => option.startsWith('runner='))?.slice('runner='.length);
  return { names: names.split(','), figures: figures.split(','), real: options.length > 0 ? { runner } : undefined };
}

function codeSpans(node: Nodes): [from: number, to: number][] {
  if (node.type === 'code' || node.type === 'inlineCode')
    return [[node.position?.start.offset ?? 0, node.position?.end.offset ?? 0]];
  return 'children' in node ? node.children.flatMap(codeSpans) : [];
}

const markerError = (place: SourceLocation, message: string): BadInputError => new BadInputError({ place, message });
