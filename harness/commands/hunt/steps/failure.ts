/** Puts a failure at a step into words, with the fix for its pattern. */

import type { History } from '../../../core/history/history.js';
import { firstFew, formatList } from '../../../core/primitives/format.js';
import { sourceOfStep } from '../../../core/world/steps.js';
import type { StepFailure, StepFault } from '../../../kinds/experiment/hunt-summary.js';
import { SURVIVES_CRASH } from '../goal.js';
import type { Trial } from '../trial.js';
import { type Cell, isSameWork, type StepTrial } from './cells.js';
import type { FoundStep } from './found-steps.js';

const MOST_NAMED = 3;

const DONE: Readonly<Record<StepFault, string>> = {
  kill: 'killed',
  cut: 'connection cut',
  stall: 'connection stalled',
  'power-loss': 'power lost',
  'power-loss-strict': 'power lost',
};
/** The finding that explains a miss of each metric. */
const FINDING_OF: Readonly<Record<string, string>> = {
  writesLost: 'confirmed-write-lost',
  writesRepeated: 'duplicate-effect',
  invariantsBroken: 'invariant-broken',
  duplicated: 'item-repeated',
  lost: 'item-lost',
  stuck: 'item-stuck',
  failed: 'item-failed',
  restarts: 'exits-with-service',
};

const FIXES = {
  answersFirst: 'The answer goes out before the write is done. Wait for the write, and answer then.',
  replaceFile:
    'Write a new file beside the old one, sync it, and rename it over the old one. For changes to several files, use a journal or SQLite.',
  sync: 'Sync a file before the answer, and before renaming it. In SQLite, set synchronous=FULL.',
  syncFolder: 'Sync a file before renaming it, and its folder before the answer. In SQLite, set synchronous=EXTRA.',
  outbox:
    'Make both changes in one transaction or script. Across two services, use an outbox: store the message with the change, and send it from there until it is confirmed.',
  idempotency:
    "Give the write an idempotency key that the store keeps unique, so that a client's retry or a driver's resend changes nothing.",
  inDoubt:
    'The worker cannot know whether this exchange took effect. Store what is still to do with the first change, as an outbox does, and give each step an idempotency key, so that it can be repeated.',
  swallowed:
    'The worker answers although this exchange has failed or is not over. Wait for the reply, and answer 503 on an error.',
} as const;

export function failureAt(
  { at, cells }: StepTrial,
  steps: readonly FoundStep[],
  { missed, reason = '', run }: Trial,
): StepFailure {
  const codes = missed.map((name) => FINDING_OF[name] ?? name);
  const findings = run.result.findings.filter(({ code, inPlaceOf = [] }) =>
    [code, ...inPlaceOf].some((each) => codes.includes(each)),
  );
  if (findings.length === 0) findings.push(...run.result.findings.filter(({ code }) => SURVIVES_CRASH.includes(code)));
  const [first] = findings;
  return {
    moment: `${DONE[at.fault]} ${momentOf(at, steps)}${whatWasUnsynced(run.history)}`,
    finding: first?.code,
    seen: findings.map(({ message }) => message).join(' ') || reason,
    fix: patternFix(cells, [...codes, ...findings.map(({ code }) => code)]) ?? first?.fix,
  };
}

function momentOf({ step, side, fault }: Cell, steps: readonly FoundStep[]): string {
  const index = steps.indexOf(step);
  const neighbour = steps[index + (side === 'after' ? 1 : -1)];
  const own = `${side} \`${step.label}\``;
  if (fault === 'cut' || fault === 'stall') return side === 'after' ? `${own}, before its reply` : own;
  if (side === 'before' && step.lateMs !== undefined && neighbour?.lateMs === undefined)
    return `after the answer and ${own}`;
  if (!isSameWork(step, neighbour)) return own;
  return side === 'after' ? `${own} and before \`${neighbour.label}\`` : `after \`${neighbour.label}\` and ${own}`;
}

function whatWasUnsynced(history: History): string {
  const files = history.all('unsynced-dropped')[0]?.files ?? [];
  return files.length > 0 ? `, with ${formatList(firstFew(files, MOST_NAMED))} not synced` : '';
}

function patternFix(cells: readonly Cell[], codes: readonly string[]): string | undefined {
  const has = (...wanted: string[]): boolean => codes.some((code) => wanted.includes(code));
  const fault = cells[0]?.fault;
  if (has('duplicate-effect', 'item-repeated')) return FIXES.idempotency;
  const isAnswered = cells.some(({ step }) => step.lateMs !== undefined);
  if (has('confirmed-write-lost') && isAnswered) return FIXES.answersFirst;
  if (fault === 'power-loss') return FIXES.sync;
  if (fault === 'power-loss-strict') return FIXES.syncFolder;
  if (cells.every(({ step }) => sourceOfStep(step.label) === 'disk')) return FIXES.replaceFile;
  if (has('invariant-broken')) return fault === 'kill' ? FIXES.outbox : FIXES.inDoubt;
  return has('confirmed-write-lost') && fault !== 'kill' ? FIXES.swallowed : undefined;
}
