import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { describeProblem } from '../../core/primitives/bad-input.js';
import { formatList, pluralise } from '../../core/primitives/format.js';
import type { Language } from '../../core/primitives/label.js';
import { colour } from '../../output/terminal/style.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { writeFileAtomically } from '../../storage/files/atomic-write.js';
import { shellWord } from '../../storage/files/stack/text.js';
import { displayPath } from '../../storage/files/text-file.js';
import { type Miss, problemOfMiss } from '../../teaching/lessons/missed-expectations.js';
import { type Change, type Revision, revise } from '../../teaching/lessons/revision.js';
import { staleSimulatedBaselines } from '../../teaching/lessons/sources.js';
import { takeFigures } from '../../teaching/lessons/take-figures.js';
import { EXIT } from '../exit-codes.js';
import type { CommonOptions } from '../options.js';
import { print, warn } from '../output.js';
import { main as accept } from './accept.js';

interface Options extends CommonOptions {
  readonly check?: boolean;
  readonly accept?: boolean;
  readonly locale?: Language;
}

/** The time to find a diff grows with the square of its length. */
const MOST_LINES_IN_DIFF = 2000;
/** For the range of a figure that varies. */
const REAL_RUNS = 3;

export async function main(files: string[], options: Options, signal: AbortSignal): Promise<number> {
  let revision = await revise(files, options, signal);
  if (options.accept) {
    await takeNewFigures(revision, options, signal);
    if (isOutdated(revision)) revision = await revise(files, options, signal);
  }
  const { problems, misses, falseClaims, notices, changes } = revision;
  for (const notice of notices) warn(`notice: ${sanitise(notice)}`);
  const errors = [...misses.map(problemOfMiss), ...problems, ...falseClaims];
  // No file is touched unless every marker of every file could be filled.
  const isRefused = options.accept ? misses.length + problems.length > 0 : errors.length > 0;
  if (!isRefused && !options.check) write(changes);
  for (const line of new Set(errors.map(describeProblem))) warn(`error: ${sanitise(line)}`);
  if (errors.length > 0) {
    for (const line of nextSteps(revision, isRefused, files, options)) warn(sanitise(line));
    return problems.length > 0 ? EXIT.badInput : EXIT.fail;
  }

  if (changes.length === 0) print(`Up to date: ${describeChecked(revision, files)}.`);
  if (!options.check || changes.length === 0) return EXIT.pass;
  for (const change of changes) print(describeChange(change));
  const them = changes.length === 1 ? 'it' : 'them';
  print(`Stale: ${pluralise(changes.length, 'file')}. Run this without --check to bring ${them} up to date.`);
  return EXIT.fail;
}

const isOutdated = ({ misses, staleBaselines }: Revision): boolean => misses.length + staleBaselines.size > 0;

async function takeNewFigures(revision: Revision, options: Options, signal: AbortSignal): Promise<void> {
  const taken = new Set<string>();
  const take = (miss: Miss): void => {
    const { file, name } = miss.experiment;
    const line = `Wrote ${file ?? name}, since ${miss.missed.map(({ message }) => message).join('; ')}`;
    if (taken.has(line)) return;
    takeFigures(miss);
    taken.add(line);
    print(sanitise(line));
  };
  revision.misses.forEach(take);
  for (const [file, results] of staleSimulatedBaselines(revision))
    await accept([file], { ...options, results, sim: true }, signal);
  for (const [file, results] of revision.staleBaselines) {
    const record = (onMiss?: (miss: Miss) => void): Promise<number> =>
      accept([file], { ...options, results, repeat: REAL_RUNS }, signal, (experiment, { missed, metrics, findings }) =>
        onMiss?.({ experiment, of: 'real run', missed, metrics, findings }),
      );
    const before = taken.size;
    await record(take);
    if (taken.size > before) await record();
  }
}

function write(changes: readonly Change[]): void {
  for (const { file, after } of changes) {
    writeFileAtomically(file, after);
    print(`Wrote ${sanitise(displayPath(file))}`);
  }
}

function nextSteps(revision: Revision, isRefused: boolean, files: readonly string[], options: Options): string[] {
  // A lesson with a problem gives its false claims among the problems, so they cannot be counted.
  const count = revision.problems.length > 0 ? 0 : revision.falseClaims.length;
  const claims =
    count > 0 &&
    `${pluralise(count, 'claim is', 'claims are')} no longer true: fix the text and its ${count === 1 ? 'claim' : 'claims'}, or the experiment.`;
  const command = [
    'exitdrill lessons --accept',
    ...(options.locale ? ['--locale', options.locale] : []),
    ...(options.results === 'results' ? [] : ['--results', shellWord(options.results)]),
    ...files.map(shellWord),
  ].join(' ');
  const hasNewFigures = isOutdated(revision) || (revision.problems.length === 0 && revision.changes.length > 0);
  const offer = !options.accept && hasNewFigures ? [`To take the new figures, run: ${command}`] : [];
  const state = [isRefused && 'No lesson was written.', claims].filter(Boolean).join(' ');
  return [state, ...offer];
}

function describeChecked({ counts: { marker, claim, playground } }: Revision, files: readonly string[]): string {
  const checked = formatList([pluralise(marker, 'marker'), ...(claim > 0 ? [pluralise(claim, 'claim')] : [])]);
  return `${checked} in ${pluralise(files.length, 'file')}${playground > 0 ? `, and ${pluralise(playground, 'playground')}` : ''}`;
}

function describeChange({ file, before, after, isLesson }: Change): string {
  const name = displayPath(file);
  if (!isLesson) return `${sanitise(name)} is ${before ? 'out of date' : 'missing'}.`;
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
