import { bisectRight } from 'd3-array';
import type { SourceLocation } from '../../core/primitives/bad-input.js';
import { LANGUAGES, type Language } from '../../core/primitives/label.js';
import { isMisspelt, suggest } from '../../core/primitives/suggest.js';
import { type CommentContext, contextsOf } from './comment-contexts.js';
import { type MarkerOptions, type MarkerWords, markerError, readClaim, readWords } from './marker-words.js';

/** An opening comment, and what stands between it and `<!-- /exitdrill -->`. */
export interface Marker extends MarkerWords {
  readonly place: SourceLocation;
  /** The opening comment makes its line raw HTML. */
  readonly beginsBlock: boolean;
  /** The indentation and `>` characters at the start of the marker's line. */
  readonly indent: string;
  /** The offsets of the text between the two comments. */
  readonly from: number;
  readonly to: number;
  /** The offset after the closing comment. */
  readonly end: number;
}

/** `<!-- exitdrill-assert EXPRESSION -->`. */
export interface Claim {
  readonly place: SourceLocation;
  readonly expression: string;
  /** The words before the claim, from the start of their sentence. */
  readonly sentence: string;
  /** The claim makes a line of text raw HTML, or cuts its paragraph in two. */
  readonly breaksProse: boolean;
  readonly options: MarkerOptions;
}

export interface LessonMarkers {
  readonly markers: readonly Marker[];
  readonly claims: readonly Claim[];
  /** From `<!-- exitdrill-locale LANGUAGE -->`. */
  readonly language?: Language;
}

interface Comment {
  readonly closes: boolean;
  /** `exitdrill`, or before a directive a misspelling of it. */
  readonly name: string;
  /** What follows `exitdrill-`. */
  readonly directive?: string;
  readonly words: string;
  readonly context?: CommentContext;
  readonly place: SourceLocation;
  readonly from: number;
  readonly to: number;
}

/** Many writers of Markdown give a comment three hyphens. */
const COMMENT = /<!---?\s*(\/?)\s*(ex\w+)(?:-(\w+))?(?=[\s=]|---?>)((?:(?!<!--).)*?)---?>/gis;
const NAME = 'exitdrill';
const DIRECTIVES = ['assert', 'locale'];
/** How many characters before a claim are searched for its sentence. */
const MOST_QUOTED_FROM = 2000;

export function findMarkers(text: string, source: string): LessonMarkers {
  const comments = commentsIn(text, source);
  const stating = (name: string): Comment[] => comments.filter(({ directive }) => directive === name);
  // A misspelt claim would otherwise never be checked.
  const misspelt = comments.find(
    ({ name, directive = '' }) =>
      isMisspelt(directive, DIRECTIVES) && (name !== NAME || !DIRECTIVES.includes(directive)),
  );
  if (misspelt) {
    const written = `${misspelt.name}-${misspelt.directive}`;
    const known = DIRECTIVES.map((directive) => `${NAME}-${directive}`);
    throw markerError(misspelt.place, `${written} is not a marker. ${suggest(written, known)}`);
  }
  const markers = pairUp(
    comments.filter(({ directive }) => directive === undefined),
    text,
  );
  const starts = markers.map(({ from }) => from);
  const overwritten = stating('assert').find(({ from }) => from < (markers[bisectRight(starts, from) - 1]?.to ?? 0));
  if (overwritten)
    throw markerError(
      overwritten.place,
      'this claim is inside a marker, where it would be overwritten. Move it after <!-- /exitdrill -->.',
    );
  return {
    markers,
    claims: stating('assert').map(({ words, context, place, from }) => ({
      place,
      breaksProse: context === 'block-in-prose',
      sentence: sentenceBefore(text, from),
      ...readClaim(words, place),
    })),
    language: languageOf(stating('locale')),
  };
}

function sentenceBefore(text: string, offset: number): string {
  const paragraph =
    text
      .slice(Math.max(0, offset - MOST_QUOTED_FROM), offset)
      .split(/\n\s*\n/)
      .at(-1) ?? '';
  const words = paragraph.replace(/<!--.*?-->|^(?:(?!<!--).)*?-->/gs, '').replace(/\s+/g, ' ');
  return (
    words
      .trim()
      .split(/(?<=[.?!]) /)
      .at(-1) ?? ''
  );
}

function commentsIn(text: string, source: string): Comment[] {
  const matches = [...text.matchAll(COMMENT)].filter(({ 2: name = '', 3: directive }) =>
    directive === undefined ? name.toLowerCase() === NAME : isMisspelt(name, [NAME]),
  );
  const contexts = contextsOf(
    text,
    matches.map(({ index }) => index),
  );
  const lineStarts = Array.from(text.matchAll(/\r\n?|\n/g), ({ index }) => index);
  return matches
    .filter(({ index }) => contexts.get(index) !== 'code')
    .map(({ 0: whole, 1: slash, 2: name = '', 3: directive, 4: words = '', index }) => ({
      closes: slash === '/',
      name: name.toLowerCase(),
      directive: directive?.toLowerCase(),
      words,
      context: contexts.get(index),
      place: { source, line: bisectRight(lineStarts, index) + 1 },
      from: index,
      to: index + whole.length,
    }));
}

function pairUp(comments: readonly Comment[], text: string): Marker[] {
  return comments.flatMap(({ closes, words, context, place, from, to }, position): Marker[] => {
    if (position % 2 === 1) return [];
    const closing = comments[position + 1];
    if (closes)
      throw markerError(
        place,
        'closes a marker that was never opened. Remove it, or put <!-- exitdrill NAME METRIC --> before it.',
      );
    if (!closing?.closes) {
      const directive = DIRECTIVES.find((name) => words.trim().startsWith(`${name} `));
      const fix = directive ? `Write exitdrill-${directive}, with a hyphen.` : 'Put <!-- /exitdrill --> after it.';
      throw markerError(place, `this marker is never closed. ${fix}`);
    }
    const indent = /^[\t >]*/.exec(text.slice(text.lastIndexOf('\n', from) + 1, from))?.[0] ?? '';
    const beginsBlock = context !== undefined;
    return [{ place, ...readWords(words, place), beginsBlock, indent, from: to, to: closing.from, end: closing.to }];
  });
}

function languageOf([first, second]: readonly Comment[]): Language | undefined {
  if (!first) return undefined;
  if (second) throw markerError(second.place, `the locale is already stated in line ${first.place.line}. Keep one.`);
  const written = first.words.trim();
  const language = LANGUAGES.find((tag) => tag === written.toLowerCase().split(/[-_]/)[0]);
  if (!language) throw markerError(first.place, `"${written}" is not a locale. Use one of: ${LANGUAGES.join(', ')}.`);
  return language;
}
