import { rmSync } from 'node:fs';
import type { Sink } from '../../core/history/events.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { fixtureOf } from '../../engine/launchers/fixture/launcher.js';
import type { Policy } from '../../judge/policy.js';
import type { StatedDecision } from '../../judge/verdict.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { withValues } from '../../kinds/experiment/parse.js';
import { withVerdict } from '../../kinds/experiment/result.js';
import type { AttemptOptions, Run } from '../run/attempt.js';
import { attempt, storeResult } from '../run/attempt.js';
import { checkRunnable } from '../run/worlds.js';
import { Budget } from './budget.js';
import type { Hunted, HuntOptions } from './hunt.js';
import { hunt } from './hunt.js';

export interface RunHuntOptions extends Omit<HuntOptions, 'budget' | 'hasSteps'>, Omit<AttemptOptions, 'onEvent'> {
  readonly budgetMs: number;
  /** Returns the listener for the events of the run that is about to begin. */
  onRun?(): Sink | undefined;
}

/** Hunts on this machine. One run stays stored, and carries the hunt's verdict and summary. */
export async function runHunt(experiment: Experiment, options: RunHuntOptions): Promise<Hunted<Run>> {
  if (experiment.kind === 'batch')
    throw new BadInputError(
      `${experiment.name} is a batch command, whose every run tries its steps. Use \`exitdrill check --experiment\`.`,
    );
  if (experiment.kind !== 'http' && experiment.kind !== 'jobs')
    throw new BadInputError(
      `${experiment.name} is a model, which takes no faults. Use \`exitdrill sweep\` or \`exitdrill tune\`.`,
    );
  const hasSteps = options.world === 'real' && !fixtureOf(experiment.plan.worker.program);
  if (options.stepsOnly && !hasSteps)
    throw new BadInputError(
      '--steps needs a real worker, with services or files. Leave out --sim, and give the worker a command.',
    );
  checkRunnable(options.world, withValues(experiment, { faults: null }));
  // A simulated hunt ends when its runs have been charged the budget, however long they took.
  const outOfTime = options.world === 'real' ? AbortSignal.timeout(options.budgetMs) : undefined;
  const signal = AbortSignal.any([outOfTime, options.signal].filter((each) => each !== undefined));
  const discard = ({ result }: Run): void => rmSync(result.dir, { recursive: true, force: true });
  const run = async (scheduled: Experiment, policy: Policy, beside?: { onEvent: Sink }): Promise<Run | undefined> => {
    if (signal.aborted) return undefined;
    const showProgress = options.onRun?.();
    const onEvent: Sink = (event) => {
      showProgress?.(event);
      beside?.onEvent(event);
    };
    const made = await attempt(
      { experiment: scheduled, policy },
      { ...options, signal, onEvent, besideOthers: beside !== undefined },
    );
    if (made.result.ending === 'harness-error') throw new Error(made.result.reason);
    if (made.result.ending !== 'interrupted') return made;
    discard(made);
    return undefined;
  };
  const found = await hunt(
    experiment,
    { run, discard },
    { ...options, hasSteps, budget: new Budget(options.budgetMs, () => performance.now()) },
  );

  const wasCutShort = options.signal?.aborted && found.verdict !== 'fail';
  const settled: StatedDecision = wasCutShort
    ? { verdict: 'inconclusive', reason: 'the hunt was interrupted', reasonCode: 'interrupted' }
    : { verdict: found.verdict, reason: found.reason, reasonCode: found.reasonCode };
  const kept = found.run && { ...found.run, result: { ...withVerdict(found.run.result, settled), hunt: found.hunt } };
  if (kept) storeResult(kept, { settled });
  return { ...settled, hunt: found.hunt, run: kept };
}
