/** The run that tries one cell. */

import { max } from 'd3-array';
import { DURATION, writeQuantity } from '../../../core/primitives/units.js';
import { serviceOfStep, sourceOfStep } from '../../../core/world/steps.js';
import type { RestartPolicy } from '../../../engine/supervisor/policy.js';
import type { StepFault } from '../../../kinds/experiment/hunt-summary.js';
import { forbidding, type Goal, type HuntedExperiment, partSurvivingCrash } from '../goal.js';
import type { Action, Schedule } from '../schedule.js';
import type { Cell, StepTrial } from './cells.js';
import { type FoundSteps, RECORDED_ROUNDS } from './found-steps.js';
import { oneAtATime, requestNumber } from './one-at-a-time.js';

/** One more than was recorded, so that a request follows every fault. */
const ROUNDS = RECORDED_ROUNDS + 1;
const LEAST_INTERVAL_MS = 20;
const LATE_STEP_MARGIN_MS = 200;
/** During a stall the client gives up this soon, so that its retry meets the stalled attempt. */
const SHORT_TIMEOUT = { leastMs: 2000, timesSlowest: 4 } as const;
const STALL_PAST_TIMEOUT_MS = 300;
/** For jobs: long enough for a short lease to lapse. */
const STALL_OF_ITEM = { shareOfDeadline: 0.25, mostMs: 5000 } as const;
/** A correct worker may show these under a kill, so only a cut or a stall is held to them. */
const OF_CONNECTIONS = ['exits-with-service', 'hangs-with-service'];

/** A worker that cannot read its files fails at every start. These take about 8 s, where endless ones would use up the budget. */
const FEW_RESTARTS = {
  'supervisor.restart.delay': ['0ms', '250ms', '1s', '2s', '4s'],
  'supervisor.restart.limit': '5',
};

const restartsForEver = ({ limit, delay }: RestartPolicy): boolean =>
  limit === undefined && 'ladderMs' in delay && delay.ladderMs.every((delayMs) => delayMs === 0);

/** The part of the goal that a correct worker meets under this fault. Whatever the goal, the worker must come back. */
export function goalUnder(fault: StepFault, goal: Goal): Goal {
  const ofCrash = ['stale-state-blocks-start', 'never-recovers'].reduce(forbidding, partSurvivingCrash(goal) ?? {});
  if (fault !== 'cut' && fault !== 'stall') return ofCrash;
  const asked = OF_CONNECTIONS.filter((code) => goal.findings?.absent?.includes(code));
  return { ...asked.reduce(forbidding, ofCrash), ...('restarts' in goal && { restarts: goal.restarts }) };
}

export class StepSchedules {
  readonly #experiment: HuntedExperiment;
  readonly #goal: Goal;
  readonly #found: FoundSteps;
  /** For each service, the one stall that lasts until the experiment's own timeout, and so can show a hang. */
  readonly #longStalls = new Map<string | undefined, Cell>();

  constructor(experiment: HuntedExperiment, goal: Goal, found: FoundSteps, trials: readonly StepTrial[]) {
    [this.#experiment, this.#goal, this.#found] = [experiment, goal, found];
    for (const { at } of trials.toReversed())
      if (at.fault === 'stall' && at.step.lateMs === undefined) this.#longStalls.set(serviceOfStep(at.step.label), at);
  }

  waitsWholeTimeout(cell: Cell): boolean {
    const forbidsHang = this.#goal.findings?.absent?.includes('hangs-with-service') ?? false;
    return cell.fault === 'stall' && (forbidsHang || this.#longStalls.get(serviceOfStep(cell.step.label)) === cell);
  }

  of(cell: Cell): Schedule {
    const { plan } = this.#experiment;
    const { step, side, fault } = cell;
    const { label, follows, nth, of } = step;
    const lateMs = max(this.#found.steps, (each) => (each.of || each === step ? each.lateMs : undefined));
    const shortMs = Math.max(SHORT_TIMEOUT.leastMs, SHORT_TIMEOUT.timesSlowest * this.#found.slowestMs);
    const timeoutMs = fault === 'stall' && !this.waitsWholeTimeout(cell) ? shortMs : undefined;
    const intervalMs = lateMs === undefined ? LEAST_INTERVAL_MS : 2 * lateMs + LATE_STEP_MARGIN_MS;
    const trigger = {
      [side]: label,
      ...(follows && { follows }),
      ...(of && { request: requestNumber(plan.load, of, ROUNDS) }),
    };
    return {
      goal: goalUnder(fault, this.#goal),
      settings: {
        ...oneAtATime(this.#experiment, { rounds: ROUNDS, intervalMs, timeoutMs }),
        ...(sourceOfStep(label) === 'disk' && restartsForEver(plan.supervisor.restart) && FEW_RESTARTS),
      },
      faults: [
        {
          action: this.#actionOf(cell, timeoutMs),
          cue: { on: 'step', step: trigger, route: of?.route },
          count: nth,
          afterMs: 0,
        },
      ],
    };
  }

  #actionOf({ fault, step }: Cell, timeoutMs = Infinity): Action {
    if (fault === 'kill') return { do: 'kill', target: 'tree', atOnce: true };
    if (fault === 'power-loss-strict') return { do: 'power-loss', strict: true };
    if (fault !== 'stall') return { do: fault };
    const { plan } = this.#experiment;
    const phase = plan.load[step.of?.phase ?? 0];
    const forMs = phase
      ? Math.min(timeoutMs, phase.timeoutMs) + phase.retryAfterMs + STALL_PAST_TIMEOUT_MS
      : Math.min(STALL_OF_ITEM.mostMs, STALL_OF_ITEM.shareOfDeadline * ('allowedMs' in plan ? plan.allowedMs : 0));
    return { do: 'stall', for: writeQuantity(Math.ceil(forMs), DURATION) };
  }
}
