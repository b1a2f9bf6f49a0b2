import { Cron } from 'croner';
import { LIMITS } from '../../config/limits.js';

/**
 * The readings of a clock that the expression matches in the year, each as the time at which a UTC clock shows it.
 * What a clock change makes of them is for the model to say, so croner is never given a zone. Throws if the expression is bad.
 */
export function wallTimesMs(expression: string, year: number): number[] {
  const cron = new Cron(expression, { utcOffset: 0 });
  const timesMs: number[] = [];
  let next = cron.nextRun(new Date(Date.UTC(year, 0, 1) - 1000));
  for (; next && next.getUTCFullYear() === year && timesMs.length <= LIMITS.firingsInAYear; next = cron.nextRun(next))
    timesMs.push(next.getTime());
  return timesMs;
}

/** Cached, since the schema checks the same expression many times. */
const problems = new Map<string, string | undefined>();

export function whyNotACron(expression: string, year: number): string | undefined {
  const key = `${year} ${expression}`;
  if (!problems.has(key)) problems.set(key, problemWith(expression, year));
  return problems.get(key);
}

function problemWith(expression: string, year: number): string | undefined {
  try {
    const { length } = wallTimesMs(expression, year);
    if (length === 0) return `"${expression}" never fires in ${year}. Check its day and month.`;
    return length > LIMITS.firingsInAYear
      ? `"${expression}" fires over ${LIMITS.firingsInAYear} times a year, the limit. Make it hourly at most.`
      : undefined;
  } catch (error) {
    return `"${expression}" is not a cron expression (${(error as Error).message}). Write minute, hour, day, month and weekday, as in "0 2 * * *".`;
  }
}
