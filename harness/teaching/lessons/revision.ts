import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { group } from 'd3-array';
import { globSync } from 'tinyglobby';
import { LIMITS } from '../../core/config/limits.js';
import { BadInputError, describeProblem, type Problem } from '../../core/primitives/bad-input.js';
import { pluralise } from '../../core/primitives/format.js';
import type { Language } from '../../core/primitives/label.js';
import { displayPath, readTextFile } from '../../storage/files/text-file.js';
import { pageFrom, readPage } from '../playground/recipe.node.js';
import { regenerate } from './lesson.js';
import { experimentFileFor, lessonSources, type Outdated } from './sources.js';

/** What bringing some lessons up to date would change, and what stands in its way. Nothing is written. */
export interface Revision extends Outdated {
  readonly problems: Problem[];
  readonly falseClaims: Problem[];
  readonly notices: string[];
  readonly changes: Change[];
  readonly counts: Record<'marker' | 'claim' | 'playground', number>;
}

export interface Change {
  readonly file: string;
  /** Undefined if the file does not exist. */
  readonly before: Buffer | undefined;
  readonly after: string | Uint8Array;
  /** Otherwise it is a picture or a playground. */
  readonly isLesson: boolean;
}

export async function revise(
  files: readonly string[],
  { results, locale }: { readonly results: string; readonly locale?: Language },
  signal: AbortSignal,
): Promise<Revision> {
  const counts = { marker: 0, claim: 0, playground: 0 };
  const outdated: Outdated = { misses: [], staleBaselines: new Map(), simulated: new Map() };
  const revision: Revision = { ...outdated, problems: [], falseClaims: [], notices: [], changes: [], counts };
  const { problems, falseClaims, notices, changes } = revision;
  const sourcesOf = lessonSources(results, signal, outdated);
  const compare = (file: string, after: string | Uint8Array, isLesson = false): void => {
    const before = existsSync(file) ? readFileSync(file) : undefined;
    if (!before?.equals(Buffer.from(after))) changes.push({ file, before, after, isLesson });
  };
  const problemsOf = (error: unknown): readonly Problem[] => {
    if (error instanceof BadInputError) return error.problems;
    throw error;
  };

  for (const lessonFile of files) {
    try {
      const text = readTextFile(lessonFile, LIMITS.lessonBytes, { keepsBom: true });
      const lesson = await regenerate(lessonFile, text, sourcesOf(lessonFile), locale);
      if (lesson.markers + lesson.claims === 0) notices.push(`${displayPath(lessonFile)} has no markers.`);
      counts.marker += lesson.markers;
      counts.claim += lesson.claims;
      notices.push(...lesson.notices.map(describeProblem));
      falseClaims.push(...lesson.falseClaims);
      for (const [file, after] of lesson.files) compare(file, after, file === lessonFile);
    } catch (error) {
      problems.push(...problemsOf(error));
    }
  }
  for (const file of pagesBeside(files)) {
    const page = readPage(file);
    if (page && !page.recipe)
      notices.push(`${displayPath(file)} does not say how it was made, so it is not checked. Write it again.`);
    if (!page?.recipe) continue;
    counts.playground++;
    try {
      compare(file, (await pageFrom(page.recipe, file, (name) => experimentFileFor(file, name))).html);
    } catch (error) {
      const place = { source: displayPath(file) };
      problems.push(...problemsOf(error).map((problem) => ({ place, message: describeProblem(problem) })));
    }
  }
  return { ...revision, problems: eachOnce(problems) };
}

function pagesBeside(lessonFiles: readonly string[]): string[] {
  return [...new Set(lessonFiles.map((file) => displayPath(dirname(file))))].flatMap((cwd) =>
    globSync('*.{html,htm}', { cwd })
      .sort()
      .map((name) => join(cwd, name)),
  );
}

/** One fault in an experiment is met at each of its markers. */
function eachOnce(problems: readonly Problem[]): Problem[] {
  return [...group(problems, ({ message }) => message)].map(([message, [first, ...others]]) => ({
    ...first,
    message: others.length > 0 ? `${message} (Also at ${pluralise(others.length, 'other place')}.)` : message,
  }));
}
