/** Errors that a client prints although it exits with 0. */

const REDIS_PASSING = 'LOADING|BUSY|MASTERDOWN|CLUSTERDOWN|TRYAGAIN';
const REDIS_LASTING = 'ERR|WRONGTYPE|NOAUTH|NOPERM|WRONGPASS|DENIED|MISCONF|OOM|READONLY|MOVED|ASK|CROSSSLOT|NOSCRIPT';
/** As redis-cli writes it: raw, for a terminal, as CSV and as JSON. */
const REDIS_ERROR = new RegExp(`^(?:\\(error\\) |ERROR,"|error:")?(?:(${REDIS_PASSING})|${REDIS_LASTING}) \\S`);
/** A pipeline exits as its last command does, and `psql -f` goes on after an error. */
const ON_STANDARD_ERROR =
  /\b(error|fatal)( \d+.{0,40}| near line \d+)?:|could not connect|connection refused|permission denied|command not found|^curl: \(\d+\)/i;

export interface ErrorLine {
  readonly line: string;
  /** The store will answer if it is asked again later. */
  readonly passes: boolean;
}

export function errorInOutput(line: string): ErrorLine | undefined {
  const match = REDIS_ERROR.exec(line);
  return match ? { line, passes: match[1] !== undefined } : undefined;
}

export const errorInStandardError = (line: string): ErrorLine | undefined =>
  errorInOutput(line) ?? (ON_STANDARD_ERROR.test(line) ? { line, passes: false } : undefined);
