/** The rounds with no interruption, which show what the result is. Each runs the command, and then runs it again. */

import type { EventFields, EventOf } from '../../core/history/events.js';
import { describeExit } from '../../core/history/generation.js';
import { firstFew, formatDuration, formatList, withFullStop } from '../../core/primitives/format.js';
import type { Contents } from '../../core/world/data.js';
import { recordNow } from '../../core/world/record-now.js';
import { serviceOfStep } from '../../core/world/steps.js';
import type { CleanRound } from './compare/compare.js';
import { isExcluded, isLogOrCache } from './compare/names.js';
import { AUDIT, askInvariants, readResult } from './observe.js';
import { type Ended, type Runner, succeeded } from './runner.js';
import type { Task } from './task.js';

export type Abandoned = EventFields['batch-abandoned'];

export interface FirstRound extends CleanRound {
  readonly before: Contents;
  /** The labels of the first run's steps, in order. */
  readonly steps: readonly string[];
  /** That run was slowed by the recording of its steps. */
  readonly tookMs: number;
  readonly secondRun: Ended;
}

export const tookMs = ({ spawnedMs, atMs }: Ended): number => atMs - spawnedMs;

export function* firstCleanRound(runner: Runner): Task<FirstRound | Abandoned> {
  const { world, refuse } = runner.prepared;
  const before = yield* readResult(runner);
  const { ended, steps, traced } = yield* recordedRun(runner);
  const abandoned = whyNotGoOn(runner, traced) ?? whyNoResult(runner, ended);
  if (abandoned) return abandoned;
  recordNow(world, 'ran-clean', { tookMs: tookMs(ended), steps: steps.length, whyNoSteps: traced?.problem });

  const once = yield* readResult(runner);
  const damage = once.get(AUDIT)?.damage;
  if (damage) refuse(['audit'], `after a clean run, ${damage}. Its output may say why.`);
  for (const [{ name }, { result, seen, printed }] of yield* askInvariants(runner)) {
    recordNow(world, 'invariant-tried', { name, moment: 'before', result, seen, printed });
    const advice = 'It must hold while nothing is wrong.';
    if (result !== 'held')
      refuse(['invariants', name, 'command'], `does not hold after a clean run: ${withFullStop(seen ?? '')} ${advice}`);
  }
  const secondRun = yield* runner.run();
  return { before, once, twice: yield* readResult(runner), steps, tookMs: tookMs(ended), secondRun };
}

export function* cleanRound(runner: Runner): Task<CleanRound | Abandoned> {
  yield* runner.reset();
  const ended = yield* runner.run();
  const abandoned = whyNoResult(runner, ended);
  if (abandoned) return abandoned;
  const once = yield* readResult(runner);
  yield* runner.run();
  return { once, twice: yield* readResult(runner) };
}

function* recordedRun(runner: Runner): Task<{ ended: Ended; steps: string[]; traced?: EventOf<'disk-traced'> }> {
  const { journal, disk } = runner.prepared.world;
  const [steps, traces]: [string[], EventOf<'disk-traced'>[]] = [[], []];
  const listeners = [
    journal.on('step', ({ label }) => steps.push(label)),
    journal.on('disk-traced', (each) => traces.push(each)),
  ];
  const ended = yield* runner.run();
  disk?.endWork();
  for (const stopListening of listeners) stopListening();
  const [traced] = traces;
  return { ended, traced, steps: traced?.problem ? steps.filter((label) => serviceOfStep(label)) : steps };
}

/** State outside the run's own folder cannot be put back, and an interruption could damage it. */
function whyNotGoOn({ plan }: Runner, traced: EventOf<'disk-traced'> | undefined): Abandoned | undefined {
  const { elsewhere = [], removed = [], peers = [] } = traced ?? {};
  const isForeign = (path: string): boolean => !path.startsWith('{dir}') && !isExcluded(path, plan.exclude);
  const files = [...new Set([...elsewhere, ...removed])].filter((path) => isForeign(path) && !isLogOrCache(path));
  if (files.length > 0)
    return {
      why: `the command changed ${formatList(firstFew(files, MOST_NAMED))}, outside {dir}, ${RUN_ONCE} ${GIVE_IT_DIR} Or name that folder with --data, and each run works on a copy. If a file does not matter, name it with --exclude`,
    };
  const peer = peers.find(isForeign);
  if (peer === undefined) return undefined;
  return {
    why: `the command talked to ${peer.replace(/^:/, 'port ')}, which is no service of the run and may keep state, ${RUN_ONCE} Make that a service of an experiment. If the command only reads there, add --exclude ${peer}`,
  };
}

const MOST_NAMED = 5;
const RUN_ONCE = 'so it was run only once, and never interrupted.';

export const GIVE_IT_DIR =
  "Give it {dir} to work in: as an argument, with --env 'OUT={dir}', or through EXITDRILL_DIR.";

function whyNoResult({ plan }: Runner, ended: Ended): Abandoned | undefined {
  if (succeeded(ended)) return undefined;
  const why = ended.hung
    ? `with no interruption, the command had not ended after ${formatDuration(plan.timeoutMs)}. If it is just slow, raise --timeout`
    : `with no interruption, the command ${describeExit(ended)}. It must exit with 0. If it needs files, copy them into {dir} with --input`;
  return { why, generation: ended.generation };
}
