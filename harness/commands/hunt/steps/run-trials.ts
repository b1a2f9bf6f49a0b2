import { portIn } from '../../../engine/supervisor/worker-schema.js';
import type { StepCell, StepFailure, TriedStep } from '../../../kinds/experiment/hunt-summary.js';
import type { Trial } from '../trial.js';
import type { Trials } from '../trials.js';
import type { StepTrial } from './cells.js';
import { failureAt } from './failure.js';
import type { FoundStep } from './found-steps.js';
import type { Recorded } from './record.js';
import type { StepSchedules } from './schedules.js';
import { runsAtOnce, sideBySide } from './side-by-side.js';

const WARNINGS = ['exits-with-service', 'hangs-with-service'];
/** Once a run has failed, the time of so many like it is set aside to confirm that. */
const RUNS_TO_CONFIRM = 1.5;

type Outcome = Omit<TriedStep, keyof StepCell | 'sameAs'>;

export type FailedTrial = Trial & Pick<StepFailure, 'moment'>;

export interface TrialsRun {
  readonly outcomes: ReadonlyMap<StepTrial, Outcome>;
  /** A failure that a run alone has confirmed. That run is kept. */
  readonly failure?: FailedTrial;
  /** A run missed the goal, and no later one has explained that. */
  readonly hasMiss: boolean;
}

/** Runs side by side first. Whatever did not hold there is run again alone, where no other run can be the cause. */
export async function runTrials(
  trials: Trials,
  planned: readonly StepTrial[],
  schedules: StepSchedules,
  { steps, recordings }: Recorded,
  reservedMs: number,
): Promise<TrialsRun> {
  const { worker, services } = trials.experiment.plan;
  const outcomes = new Map<StepTrial, Outcome>();
  const missed = new Set<StepTrial>();
  const note = (planned: StepTrial, trial: Trial): Outcome['outcome'] => {
    const outcome = outcomeOf(planned, steps, trial, schedules.waitsWholeTimeout(planned.at));
    outcomes.set(planned, outcome);
    if (trial.missed.length > 0) missed.add(planned);
    else missed.delete(planned);
    return outcome.outcome;
  };
  const hasFixedPort = (worker.port ?? portIn(worker.env.PORT)) !== undefined || services.some(({ port }) => port);
  const most = Math.min(...recordings.map(({ history }) => runsAtOnce(history, hasFixedPort)));

  let confirmingMs = 0;
  // The longest go first, so that none is left to run alone at the end.
  const isLong = ({ at }: StepTrial): number => Number(schedules.waitsWholeTimeout(at));
  await sideBySide(most > 1 ? planned.toSorted((a, b) => isLong(b) - isLong(a)) : [], most, async (each, onEvent) => {
    if (trials.leftMs <= reservedMs + confirmingMs) return;
    const beganMs = trials.leftMs;
    const trial = await trials.runBeside(schedules.of(each.at), onEvent);
    const againMs = RUNS_TO_CONFIRM * (beganMs - trials.leftMs);
    if (trial && note(each, trial) === 'failed') confirmingMs = Math.min(confirmingMs || Infinity, againMs);
  });

  let failure: FailedTrial | undefined;
  const withOutcome = (wanted: Outcome['outcome'] | undefined): StepTrial[] =>
    planned.filter((each) => outcomes.get(each)?.outcome === wanted);
  const killsFirst = (a: StepTrial, b: StepTrial): number =>
    Number(b.at.fault === 'kill') - Number(a.at.fault === 'kill');
  for (const each of [
    ...withOutcome('failed').sort(killsFirst),
    ...withOutcome('unclear'),
    ...withOutcome(undefined),
  ]) {
    const hadFailed = outcomes.get(each)?.outcome === 'failed';
    if (hadFailed ? failure : trials.leftMs <= reservedMs) continue;
    const trial = await trials.run(schedules.of(each.at));
    if (!trial) break;
    if (hadFailed && trial.outcome === 'held')
      outcomes.set(each, {
        outcome: 'unclear',
        reason: 'the goal was missed beside other runs, and held in a run alone',
      });
    else if (note(each, trial) === 'failed' && !failure) {
      failure = { ...trial, moment: failureAt(each, steps, trial).moment };
      trials.keep(trial);
    }
  }
  return { outcomes, failure, hasMiss: missed.size > 0 };
}

function outcomeOf(planned: StepTrial, steps: readonly FoundStep[], trial: Trial, canShowHang: boolean): Outcome {
  const { outcome, reason, run, schedule } = trial;
  if (schedule.faults.length === 0) {
    const why =
      run.history.all('fault-failed')[0]?.why ?? (outcome === 'held' ? 'the step did not come in this run' : reason);
    return { outcome: 'unclear', reason: why };
  }
  if (outcome === 'failed') return { outcome, reason, failure: failureAt(planned, steps, trial) };
  const warnings = run.result.findings
    .filter(({ code }) => WARNINGS.includes(code) && (canShowHang || code !== 'hangs-with-service'))
    .map(({ code, message, fix, fixFor }) => ({ code, message, fix: fixFor?.text ?? fix }));
  return { outcome, reason, ...(warnings.length > 0 && { warnings }) };
}
