/** The numbers in a log or a summary. What a second clean run does to each tells a total from a count of one run's work. */

import type { Files } from './likeness.js';
import { withoutTimes } from './masks.js';

const NUMBER = /\d+(\.\d+)?/g;

interface Reading {
  readonly value: number;
  readonly line: string;
}

/** A number that is the same in every clean round. */
export interface Figure {
  /** The form of its line, and its place in that. */
  readonly field: string;
  readonly once: number;
  readonly twice: number;
}

/** Of lines with one form, the last counts, since the last run wrote that. */
export function readingsIn(files: Files = []): Map<string, Reading> {
  const readings = new Map<string, Reading>();
  for (const line of files.flatMap(({ lines }) => lines)) {
    const text = withoutTimes(line);
    for (const [index, number] of (text.match(NUMBER) ?? []).entries())
      readings.set(`${index} ${text.replace(NUMBER, '#')}`, { value: Number(number), line });
  }
  return readings;
}

/** A number that one run leaves at 0 or 1 may count runs or recoveries, which an interruption adds to. */
export function figuresIn(onces: readonly (Files | undefined)[], twices: readonly (Files | undefined)[]): Figure[] {
  const [afterOne, afterTwo] = [onces.map(readingsIn), twices.map(readingsIn)];
  const steady = (field: string, rounds: readonly Map<string, Reading>[]): number | undefined => {
    const [value, ...others] = new Set(rounds.map((readings) => readings.get(field)?.value));
    return others.length === 0 ? value : undefined;
  };
  return [...(afterOne[0]?.keys() ?? [])].flatMap((field) => {
    const [once = 0, twice] = [steady(field, afterOne), steady(field, afterTwo)];
    return once > 1 && twice !== undefined ? { field, once, twice } : [];
  });
}

export const addsUp = ({ once, twice }: Figure): boolean => twice === 2 * once;

export const isCompared = (figure: Figure): boolean => addsUp(figure) || figure.twice === figure.once;

/** Whether no count of one run's work could explain the number that was found. */
export function isWrong(figure: Figure, found: number | undefined, clean: number, isAppended: boolean): boolean {
  if (addsUp(figure)) return found !== clean;
  if (!isCompared(figure) || found === undefined) return false;
  // In a log, a rerun that resumes may rightly report less work than a whole run.
  return isAppended ? found > clean : found !== clean;
}
