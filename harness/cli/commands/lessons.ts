import { existsSync, readFileSync } from 'node:fs';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { LIMITS } from '../../core/config/limits.js';
import { BadInputError, describeProblem, type Problem } from '../../core/primitives/bad-input.js';
import { pluralise } from '../../core/primitives/format.js';
import type { Language } from '../../core/primitives/label.js';
import { colour } from '../../output/terminal/style.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { writeFileAtomically } from '../../storage/files/atomic-write.js';
import { displayPath, readTextFile } from '../../storage/files/text-file.js';
import { regenerate } from '../../teaching/lessons/lesson.js';
import { lessonSources } from '../../teaching/lessons/sources.js';
import { EXIT } from '../exit-codes.js';
import type { CommonOptions } from '../options.js';
import { print, warn } from '../output.js';

interface Options extends Pick<CommonOptions, 'results'> {
  readonly check?: boolean;
  readonly locale?: Language;
}

interface Change {
  readonly file: string;
  /** Undefined if the file does not exist. */
  readonly before: Buffer | undefined;
  readonly after: string | Uint8Array;
  readonly isPicture: boolean;
}

/** The time to find a diff grows with the square of its length. */
const MOST_LINES_IN_DIFF = 2000;

export async function main(files: string[], options: Options, signal: AbortSignal): Promise<number> {
  const sourcesOf = lessonSources(options.results, signal);
  const problems: Problem[] = [];
  const falseClaims: Problem[] = [];
  const changes: Change[] = [];
  let [markers, claims] = [0, 0];
  for (const lessonFile of files) {
    try {
      const text = readTextFile(lessonFile, LIMITS.lessonBytes, { keepsBom: true });
      const lesson = await regenerate(lessonFile, text, sourcesOf(lessonFile), options.locale);
      if (lesson.markers + lesson.claims === 0) warn(`notice: ${sanitise(displayPath(lessonFile))} has no markers.`);
      markers += lesson.markers;
      claims += lesson.claims;
      falseClaims.push(...lesson.falseClaims);
      for (const [file, after] of lesson.files) {
        const before = existsSync(file) ? readFileSync(file) : undefined;
        if (!before?.equals(Buffer.from(after))) changes.push({ file, before, after, isPicture: file !== lessonFile });
      }
    } catch (error) {
      if (!(error instanceof BadInputError)) throw error;
      problems.push(...error.problems);
    }
  }
  // No file is touched unless every marker of every file could be filled.
  if (problems.length > 0) throw new BadInputError([...problems, ...falseClaims]);
  if (falseClaims.length > 0) {
    for (const line of new Set(falseClaims.map(describeProblem))) warn(`error: ${sanitise(line)}`);
    return EXIT.fail;
  }

  const checked = `${pluralise(markers, 'marker')}${claims > 0 ? ` and ${pluralise(claims, 'claim')}` : ''}`;
  if (changes.length === 0) print(`Up to date: ${checked} in ${pluralise(files.length, 'file')}.`);
  if (options.check) {
    for (const change of changes) print(describeChange(change));
    if (changes.length > 0)
      print(`Stale: ${pluralise(changes.length, 'file')}. Run this without --check to bring them up to date.`);
    return changes.length > 0 ? EXIT.fail : EXIT.pass;
  }
  for (const { file, after } of changes) {
    writeFileAtomically(file, after);
    print(`Wrote ${sanitise(displayPath(file))}`);
  }
  return EXIT.pass;
}

function describeChange({ file, before, after, isPicture }: Change): string {
  const name = displayPath(file);
  if (isPicture) return `${sanitise(name)} is ${before ? 'out of date' : 'missing'}.`;
  const patch = createTwoFilesPatch(name, name, String(before), String(after), undefined, undefined, {
    context: 1,
    headerOptions: FILE_HEADERS_ONLY,
    maxEditLength: MOST_LINES_IN_DIFF,
  });
  if (patch === undefined) return `${sanitise(name)} is out of date, in too many lines to show.`;
  return patch
    .split(/\r?\n/)
    .map((line) =>
      (line.startsWith('+') ? colour.green : line.startsWith('-') ? colour.red : colour.dim)(sanitise(line)),
    )
    .join('\n');
}
