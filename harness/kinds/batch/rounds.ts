/** Interrupts the command at each moment, and holds what is left against the clean rounds. */

import { describeExit } from '../../core/history/generation.js';
import { formatDuration } from '../../core/primitives/format.js';
import type { Contents } from '../../core/world/data.js';
import { recordNow } from '../../core/world/record-now.js';
import type { Answers } from '../../engine/audit/invariants/round.js';
import { type Abandoned, cleanRound, type FirstRound, tookMs } from './clean-rounds.js';
import { type CleanRound, type Comparison, compare } from './compare/compare.js';
import type { Interruption } from './events.js';
import { INTERRUPT } from './interruptions.js';
import { type Moment, momentsAtSteps, momentsInTime, momentsOfOverlap } from './moments.js';
import { askInvariants, readResult } from './observe.js';
import { type Ended, type Runner, succeeded } from './runner.js';
import type { Task } from './task.js';

/** A round in which the interruption met the command at work. */
interface Round {
  readonly number: number;
  readonly left: Contents;
  readonly answers: Answers;
}

/** Why the moments after this one are not tried: they would take long and show nothing new, or steps cannot be used. */
type Halt = 'harm-seen' | 'no-steps';

/** A rerun is taken to hang after this long, or after so many times the length of a clean run if that is longer. */
const HANGS_AFTER = { ms: 15_000, cleanRuns: 10 } as const;
/** A difference counts only after so many, since a random value may be the same in two clean rounds by chance. */
const MOST_CLEAN_ROUNDS = 4;
const MOST_TIMED_MOMENTS = 6;

/** A clean round follows the others, so any clock that has moved in those has also moved between the clean ones. */
export function* tryAndCompare(runner: Runner, first: FirstRound): Task<Abandoned | undefined> {
  const { plan, prepared } = runner;
  const rounds = plan.interrupt ? yield* interruptAtMoments(runner, plan.interrupt, first) : [];
  const clean: CleanRound[] = [first];
  let comparison: Comparison;
  do {
    const next = yield* cleanRound(runner);
    if ('why' in next) return next;
    clean.push(next);
    const left = rounds.map((round) => round.left);
    comparison = compare({ before: first.before, clean, left, exclude: plan.exclude, mask: prepared.world.masks.text });
  } while (clean.length < MOST_CLEAN_ROUNDS && comparison.differences.some(({ length }) => length > 0));

  for (const [index, { number }] of rounds.entries()) {
    const differences = comparison.differences[index] ?? [];
    if (differences.length > 0) recordNow(prepared.world, 'round-differed', { round: number, differences });
  }
  recordNow(prepared.world, 'compared', comparison.overview);
  recordInvariants(runner, rounds);
  return undefined;
}

function* interruptAtMoments(runner: Runner, interruption: Interruption, first: FirstRound): Task<Round[]> {
  const { plan, prepared } = runner;
  const { world } = prepared;
  const limitMs = Math.min(plan.timeoutMs, Math.max(HANGS_AFTER.ms, HANGS_AFTER.cleanRuns * first.tookMs));
  const rounds: Round[] = [];
  let number = 0;

  function* tryAt(moment: Moment): Task<Halt | undefined> {
    yield* runner.reset();
    const beganMs = world.clock.nowMs();
    const { sequel, whyNoSteps, moment: described } = yield* INTERRUPT[interruption](runner, moment, limitMs);
    const byTime = 'afterMs' in moment || undefined;
    const seen = sequel && { generation: sequel.generation, ...failureOf(sequel, first.secondRun, limitMs) };
    recordNow(world, 'round-ended', {
      round: ++number,
      beganMs,
      moment: described,
      whyNoSteps,
      byTime,
      met: Boolean(sequel),
      ...seen,
    });
    if (!sequel) return whyNoSteps === undefined ? undefined : 'no-steps';
    const [left, answers] = [yield* readResult(runner), yield* askInvariants(runner)];
    rounds.push({ number, left, answers });
    return sequel.hung || [...answers.values()].some(({ result }) => result !== 'held') ? 'harm-seen' : undefined;
  }
  function* tryEach(moments: readonly Moment[]): Task<Halt | undefined> {
    for (const moment of moments) {
      const halt = yield* tryAt(moment);
      if (halt) return halt;
    }
    return undefined;
  }

  if (interruption !== 'overlap') {
    const halt = yield* tryEach(momentsAtSteps(first.steps, plan.mostMoments));
    if (rounds.length > 0 && halt !== 'no-steps') return rounds;
  }
  // The recorded run was slower than the others will be.
  yield* runner.reset();
  const lengthMs = tookMs(yield* runner.run());
  const count = Math.min(plan.mostMoments, MOST_TIMED_MOMENTS);
  yield* tryEach(interruption === 'overlap' ? momentsOfOverlap(lengthMs, count) : momentsInTime(lengthMs, count));
  return rounds;
}

/** A command may refuse to do its work twice. If a rerun ends as a second clean run does, only what it leaves counts. */
function failureOf(sequel: Ended, secondRun: Ended, limitMs: number): { failure?: string; hungSinceMs?: number } {
  if (sequel.hung) return { failure: `had not ended after ${formatDuration(limitMs)}`, hungSinceMs: sequel.spawnedMs };
  const isAsUsual = succeeded(sequel) || (sequel.code !== null && sequel.code === secondRun.code);
  return isAsUsual ? {} : { failure: describeExit(sequel) };
}

/** Each invariant is recorded once: as it stood in the first round in which it did not hold, or printed, or else in the last. */
function recordInvariants({ plan, prepared }: Runner, rounds: readonly Round[]): void {
  for (const invariant of plan.invariants) {
    const all = rounds.flatMap(({ answers }) => answers.get(invariant) ?? []);
    const answer = all.find(({ result }) => result !== 'held') ?? all.find(({ printed }) => printed) ?? all.at(-1);
    if (!answer) continue;
    const { result, seen, printed } = answer;
    recordNow(prepared.world, 'invariant-tried', { name: invariant.name, moment: 'after', result, seen, printed });
  }
}
