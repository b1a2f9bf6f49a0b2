/** What the findings about `firstStart` share. */

import { BIND_ERROR } from '../../../../core/history/bind-error.js';
import type { GenerationRecord, History } from '../../../../core/history/history.js';

const NAMES_A_LOCK = /\.(pid|lock|sock)\b|\b(pid|lock)[ _-]?file|already running|\blocked\b|acquire.*\block\b/i;
/** A start that cannot make its pid file, or reports that it did, names the file too. */
const SAYS_IT_IS_TAKEN = /exists|EEXIST|already|stale|running|in use|locked|held|acquire/i;
const NAMES_AN_ERROR = /error|exception|fatal|panic|fail|exists/i;
/** A frame of a stack trace, the source line that Node prints above one, or a field of the error below it. */
const NO_SENTENCE = /^(at |File "|raise |throw |Traceback)|\bthrow new |[;,{]$|^\w+: \S+$/;
const LONGEST_QUOTE = 200;

const outputOf = ({ number }: GenerationRecord, history: History): string[] =>
  history.all('logged').flatMap(({ generation, line }) => (generation === number ? line.trim() : []));

export const lineAboutLock = (generation: GenerationRecord, history: History): string | undefined =>
  outputOf(generation, history).findLast((line) => NAMES_A_LOCK.test(line) && SAYS_IT_IS_TAKEN.test(line));

export const lineAboutPort = (generation: GenerationRecord, history: History): string | undefined =>
  outputOf(generation, history).find((line) => BIND_ERROR.test(line));

export const lineAboutError = (generation: GenerationRecord, history: History): string | undefined =>
  outputOf(generation, history).findLast((line) => NAMES_AN_ERROR.test(line) && !NO_SENTENCE.test(line));

export const andSaid = (line: string | undefined): string =>
  line ? `, and said "${line.slice(0, LONGEST_QUOTE)}"` : '';

/** No worker got ready, so no load was sent. */
export const startFailed = (history: History): boolean => history.all('start-failed').length > 0;

/** The run itself gave a start a reason to fail: a port that was held, or a second copy. */
export const startWasContended = (history: History): boolean =>
  history.all('port-held').length + history.all('copy-tried').length > 0;
