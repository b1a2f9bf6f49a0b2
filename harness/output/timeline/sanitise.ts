import stripAnsi from 'strip-ansi';

/** Text from a user or a worker, with nothing left in it that a terminal or a parser would act on. */
export function sanitise(text: string): string {
  return stripAnsi(text)
    .replace(/[\t\r\n\u2028\u2029]+/g, ' ')
    .replace(/[\p{Cc}\p{Cs}\u202A-\u202E\u2066-\u2069\uFFFE\uFFFF]/gu, '\uFFFD');
}
