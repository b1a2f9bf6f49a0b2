import { BadInputError, describeProblem, type Problem, type SourceLocation } from '../../core/primitives/bad-input.js';
import type { Language } from '../../core/primitives/label.js';
import { LOCALES } from '../../output/timeline/locales/index.js';
import { displayPath } from '../../storage/files/text-file.js';
import { checkClaim } from './arithmetic/evaluate.js';
import { contentOf, type MarkerContent } from './content.js';
import { FalseClaimError } from './false-claim.js';
import type { Sources } from './figures.js';
import { findMarkers, type Marker } from './markers.js';
import { noticesOf } from './notices.js';
import { PictureFiles } from './pictures/files.js';

export interface Lesson {
  readonly markers: number;
  readonly claims: number;
  /** Claims that are false, and markers that no longer fit their sentence. Such a marker keeps what it holds. */
  readonly falseClaims: readonly Problem[];
  readonly notices: readonly Problem[];
  /** The new content of each file: the lesson, and the pictures beside it. */
  readonly files: ReadonlyMap<string, string | Uint8Array>;
}

/** Fills in every marker and checks every claim. Nothing outside the markers changes, not even a line ending. */
export async function regenerate(file: string, text: string, sources: Sources, asked?: Language): Promise<Lesson> {
  const found = findMarkers(text, displayPath(file));
  const { markers, claims, language = asked } = found;
  const locale = LOCALES[language ?? 'en'];
  const newline = /\r?\n/.exec(text)?.[0] ?? '\n';
  const pictures = new PictureFiles(file, markers.map(({ from, to }) => text.slice(from, to)).join(''));
  const problems: Problem[] = [];
  const falseClaims: Problem[] = [];
  const contents = new Map<Marker, MarkerContent>();

  const reporting = async (place: SourceLocation, work: () => Promise<void>): Promise<void> => {
    try {
      await work();
    } catch (error) {
      if (error instanceof FalseClaimError) falseClaims.push({ place, message: error.message });
      else if (error instanceof BadInputError)
        problems.push(...error.problems.map((problem) => ({ place, message: describeProblem(problem) })));
      else throw error;
    }
  };
  const markdownOf = async (marker: Marker): Promise<string> => {
    const content = await contentOf(marker, sources, locale, text.slice(marker.end));
    const present = text.slice(marker.from, marker.to);
    checkNotProse(present);
    if (language === undefined) await checkNotTurkish(present, content, marker, sources);
    contents.set(marker, content);
    if (content.form === 'inline') return content.text;
    // A line that starts with a comment is raw HTML to its end, so a table or an image needs lines of its own.
    const lines = content.form === 'table' ? ['', ...content.lines, ''] : [await pictures.add(content, marker.options)];
    return ['', ...lines.map((line) => `${marker.indent}${line}`.trimEnd()), marker.indent].join(newline);
  };

  let [filled, offset] = ['', 0];
  for (const marker of markers)
    await reporting(marker.place, async () => {
      filled += text.slice(offset, marker.from) + (await markdownOf(marker));
      offset = marker.to;
    });
  for (const claim of claims) await reporting(claim.place, () => checkClaim(claim, sources));
  if (problems.length > 0) throw new BadInputError([...problems, ...falseClaims]);
  const files = new Map([[file, filled + text.slice(offset)], ...pictures.contents]);
  const notices = noticesOf(text, found, contents);
  return { markers: markers.length, claims: claims.length, falseClaims, notices, files };
}

/** A marker holds a figure, a table or a picture. Paragraphs there are the author's, and would be lost. */
function checkNotProse(present: string): void {
  if (/\S[\t \r]*\n[\t \r>]*\n\s*\S/.test(present) && !/^[\t >]*(\||!\[)/m.test(present))
    throw new BadInputError(
      'this marker holds paragraphs of text, which would be overwritten. Move its <!-- /exitdrill --> up.',
    );
}

/** A lesson that was filled with `--locale tr` must not turn English because the option was forgotten. */
async function checkNotTurkish(
  present: string,
  english: MarkerContent,
  marker: Marker,
  sources: Sources,
): Promise<void> {
  const { worlds, words } = LOCALES.tr;
  const isPresent = (content: MarkerContent): boolean => content.form === 'inline' && content.text === present;
  const isTurkish =
    english.form === 'inline'
      ? !isPresent(english) && isPresent(await contentOf(marker, sources, LOCALES.tr, ''))
      : [...Object.values(worlds), `: ${words.timeline}]`, `: ${words.chart}]`].some((phrase) =>
          present.includes(phrase),
        );
  if (isTurkish)
    throw new BadInputError(
      'this marker was filled in Turkish, and the file states no locale. Put <!-- exitdrill-locale tr --> in the file, or give --locale en to rewrite it.',
    );
}
