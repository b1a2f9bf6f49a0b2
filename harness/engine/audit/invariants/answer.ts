/** What the end of a command or of a request says about an invariant. */

import type { InvariantResult } from '../../../core/history/events.js';
import { isAccepted, isServerError, statusName } from '../../../core/history/status.js';
import type { ExchangeEnd } from '../../../core/world/protocol.js';
import type { Masks } from '../../../core/world/world.js';
import { Excerpt } from '../../load/excerpt.js';
import { describeFailure, type Route } from '../../load/route.js';
import { errorInOutput, errorInStandardError } from '../error-lines.js';

export interface Answer {
  readonly result: InvariantResult;
  /** A sentence without its full stop, masked. If the invariant held, what its command printed that was not compared. */
  readonly seen?: string;
  /** Not masked. Two outputs show whether the system is catching up. */
  readonly output?: string;
  /** `later`: the other side said that it will answer in time. `never`: another try would end in the same way. */
  readonly retry?: 'later' | 'never';
  /** The worker answered with a server error, as it also does when it has lost a service. */
  readonly serverError?: boolean;
  readonly needsLogin?: boolean;
  /** It held by its exit code alone, and its command printed more than an empty result. */
  readonly printed?: true;
}

export interface CommandEnd {
  readonly failure: string | null;
  readonly output: string;
  readonly errors: string;
}

export interface RouteEnd {
  readonly end: ExchangeEnd;
  readonly body: string;
  readonly hasRetryAfter: boolean;
}

const HELD: Answer = { result: 'held' };

/** Nothing, a count of 0 or an empty list. psql prints a table's head and foot around those. */
const NO_ROWS = /^(0|\[\])?$|(\(0 rows\)|\s0\s+\(1 row\))$/;
const NOT_YET =
  /database system is (starting|shutting|in recovery|not yet)|database is locked|SQLITE_BUSY|too many (clients|connections)|\bLOADING Redis/i;
const UNREACHABLE =
  /connection (refused|reset|to server)|(could not|couldn't|can't|cannot|failed to|unable to) connect|server closed the connection|\bE(CONNREFUSED|CONNRESET|TIMEDOUT|PIPE)\b|^curl: \((7|28|52|56)\)/im;
/** These statuses say nothing about the data. A redirect most often leads to a login page. */
const OF_SESSION = /^(30[12378]|401|403|UNAUTHENTICATED|PERMISSION_DENIED)$/;
const OF_DELIVERY = /^(408|502|504|DEADLINE_EXCEEDED)$/;
/** The others never ran, or were ended by a signal. A shell gives 126 and above for both. */
const gaveOwnCode = (failure: string): boolean => Number(/ code (\d+)$/.exec(failure)?.[1]) < 126;

export function answerOfCommand(
  { failure, output, errors }: CommandEnd,
  expected: string | undefined,
  masks: Masks,
): Answer {
  if (failure !== null) {
    const said = `${output}\n${errors}`;
    const seen = [failure, shown(said, masks)].filter(Boolean).join(': ');
    if (!gaveOwnCode(failure)) return { result: 'unknown', seen, retry: 'never' };
    return ifUnreachable(said, seen) ?? { result: 'broken', seen, output: said };
  }
  const answer = compare(output, expected, 'its command printed', masks);
  const printed = answer === HELD && expected !== undefined ? undefined : errorInOutput(output.trimStart());
  // `psql -f` and redis-cli exit with 0 after an error. Beside rows that break the invariant, such a line is a remark.
  const isRemark = answer !== HELD && output.trim() !== '' && !ifUnreachable(errors, '');
  const error = printed ?? (isRemark ? undefined : errors.split('\n').map(errorInStandardError).find(Boolean));
  if (!error) return expected === undefined ? heldByExitCode(output.trim(), masks) : answer;
  const seen = `its command exited with 0, but met an error: ${shown(error.line, masks)}`;
  return { result: 'unknown', seen, retry: error.passes || NOT_YET.test(error.line) ? 'later' : undefined };
}

export function answerOfRoute(
  route: Route,
  { end, body, hasRetryAfter }: RouteEnd,
  expected: string | undefined,
  masks: Masks,
): Answer {
  const seen = masks.text(describeFailure(route, end, shown(body, masks)) ?? '');
  if (!('status' in end)) return { result: 'unknown', seen };
  const { status } = end;
  if (isAccepted(route, status)) return compare(body, expected, 'its route answered', masks);
  // A bare 503 is how many routes report a failed check.
  if (status === 429 || hasRetryAfter) return { result: 'unknown', seen, retry: 'later' };
  if (OF_SESSION.test(statusName(status))) return { result: 'unknown', seen, needsLogin: true };
  if (OF_DELIVERY.test(statusName(status))) return { result: 'unknown', seen };
  const serverError = isServerError(status);
  return (serverError && ifUnreachable(body, seen)) || { result: 'broken', seen, output: body, serverError };
}

function heldByExitCode(output: string, masks: Masks): Answer {
  if (NO_ROWS.test(output)) return HELD;
  return { result: 'held', seen: `its command printed "${shown(output, masks)}"`, printed: true };
}

function ifUnreachable(said: string, seen: string): Answer | undefined {
  if (NOT_YET.test(said)) return { result: 'unknown', seen, retry: 'later' };
  return UNREACHABLE.test(said) ? { result: 'unknown', seen } : undefined;
}

function compare(output: string, expected: string | undefined, subject: string, masks: Masks): Answer {
  const plain = (text: string): string => text.replaceAll('\r\n', '\n').trim();
  if (expected === undefined || plain(output) === plain(expected)) return HELD;
  const quoted = (text: string): string => (plain(text) === '' ? 'nothing' : `"${shown(text, masks)}"`);
  return { result: 'broken', seen: `${subject} ${quoted(output)}, where ${quoted(expected)} was expected`, output };
}

function shown(text: string, masks: Masks): string {
  const excerpt = new Excerpt();
  excerpt.add(text.trim());
  return excerpt.shown(masks);
}
