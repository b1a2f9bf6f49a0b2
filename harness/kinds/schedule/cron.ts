import { Cron } from 'croner';
import { LIMITS } from '../../core/config/limits.js';

export const DIALECTS = ['kubernetes', 'vixie'] as const;

interface Expression {
  readonly cron: string;
  readonly dialect?: (typeof DIALECTS)[number];
}

/** Vixie cron takes a day field that begins with a star for unrestricted, even with a step, and then needs both to match. */
function needsBothDays({ cron, dialect }: Expression): boolean {
  const [, , day = '', , weekday = ''] = cron.trim().split(/\s+/);
  return dialect === 'vixie' && (day.startsWith('*') || weekday.startsWith('*'));
}

/**
 * The readings of a clock that the expression matches in the year, each as the time at which a UTC clock shows it.
 * What a clock change makes of them is for the model to say, so croner is never given a zone. Throws if the expression is bad.
 */
export function wallTimesMs(expression: Expression, year: number): number[] {
  // A step of 1 restricts nothing, in either dialect.
  const cron = new Cron(expression.cron.replace(/\*\/1(?!\d)/g, '*'), {
    utcOffset: 0,
    sloppyRanges: true,
    domAndDow: needsBothDays(expression),
  });
  const timesMs: number[] = [];
  let next = cron.nextRun(new Date(Date.UTC(year, 0, 1) - 1000));
  for (; next && next.getUTCFullYear() === year && timesMs.length <= LIMITS.firingsInAYear; next = cron.nextRun(next))
    timesMs.push(next.getTime());
  return timesMs;
}

export function dialectNotice({ cron, dialect }: Expression, year: number): string | undefined {
  if (dialect || !/\*[/,]/.test(cron)) return undefined;
  const [ours, vixie] = DIALECTS.map((each) => wallTimesMs({ cron, dialect: each }, year).length);
  return ours === vixie
    ? undefined
    : `"${cron}" fires ${ours} times as Kubernetes reads it, and ${vixie} times under Vixie cron. Choose one in schedule.dialect`;
}

/** Cached, since the schema checks the same expression many times. */
const problems = new Map<string, string | undefined>();

export function whyNotACron(expression: Expression, year: number): string | undefined {
  const key = `${year} ${expression.dialect} ${expression.cron}`;
  if (!problems.has(key)) problems.set(key, problemWith(expression, year));
  return problems.get(key);
}

function problemWith({ cron: expression, dialect }: Expression, year: number): string | undefined {
  try {
    const { length } = wallTimesMs({ cron: expression, dialect }, year);
    if (length === 0) return `"${expression}" never fires in ${year}. Check its day and month.`;
    return length > LIMITS.firingsInAYear
      ? `"${expression}" fires over ${LIMITS.firingsInAYear} times a year, the limit. Make it hourly at most.`
      : undefined;
  } catch (error) {
    return `"${expression}" is not a cron expression (${(error as Error).message}). Write minute, hour, day, month and weekday, as in "0 2 * * *".`;
  }
}
