/** The table of a hunt: each side of each step, by each fault. */

import { SIDES, type Side, type StepSource, serviceOfStep, sourceOfStep } from '../../../core/world/steps.js';
import { STEP_FAULTS, type StepFault } from '../../../kinds/experiment/hunt-summary.js';
import type { FoundStep } from './found-steps.js';

export interface Cell {
  readonly step: FoundStep;
  readonly side: Side;
  readonly fault: StepFault;
}

/** Cells that leave the same state, and so need one run. That run is made at `at`. */
export interface StepTrial {
  readonly at: Cell;
  readonly cells: readonly Cell[];
}

/** Whether the hunt was asked to try this fault at a step with this service, or at a change to a file. */
export type IsAsked = (fault: StepFault, service: string | undefined) => boolean;

const FAULTS_OF: Readonly<Record<StepSource, readonly StepFault[]>> = {
  services: ['kill', 'cut', 'stall'],
  disk: ['kill', 'power-loss', 'power-loss-strict'],
};

const isOnDisk = ({ label }: FoundStep): boolean => sourceOfStep(label) === 'disk';
const isSync = (step: FoundStep): boolean => isOnDisk(step) && /^\w+: sync\b/.test(step.label);

export const isSameWork = (a: FoundStep, b: FoundStep | undefined): b is FoundStep =>
  b !== undefined && a.of?.phase === b.of?.phase && a.of?.route === b.of?.route && a.of?.round === b.of?.round;

type FaultAtStep = Omit<Cell, 'side'>;

/** In order of fault, and then of step. */
export const faultsAtSteps = (steps: readonly FoundStep[], isAsked: IsAsked): FaultAtStep[] =>
  STEP_FAULTS.flatMap((fault) =>
    steps
      .filter(({ label }) => FAULTS_OF[sourceOfStep(label)].includes(fault) && isAsked(fault, serviceOfStep(label)))
      .map((step) => ({ step, fault })),
  );

/** `writesEffects`: the worker does things between its steps that a kill would tell apart. */
export function trialsOf(
  steps: readonly FoundStep[],
  wanted: readonly FaultAtStep[],
  writesEffects: boolean,
): StepTrial[] {
  const leavesSameState = ({ step, side, fault }: Cell, previous: Cell): boolean => {
    if (fault !== previous.fault || fault === 'cut' || fault === 'stall') return false;
    if (side === 'after') return fault === 'kill' && isSync(step);
    const before = previous.step;
    if (before !== steps[steps.indexOf(step) - 1] || previous.side !== 'after' || !isSameWork(step, before))
      return false;
    // After a change to a file, the worker goes on until its next step, and may answer meanwhile.
    const answeredBetween = (before.lateMs === undefined) !== (step.lateMs === undefined);
    return step.followsInTurn && !writesEffects && (isOnDisk(before) || !answeredBetween);
  };

  const trials: { at: Cell; cells: Cell[] }[] = [];
  for (const { step, fault } of wanted)
    for (const side of step.completes ? SIDES : SIDES.slice(0, 1)) {
      const [cell, trial] = [{ step, side, fault }, trials.at(-1)];
      const previous = trial?.cells.at(-1);
      if (trial && previous && leavesSameState(cell, previous)) {
        trial.cells.push(cell);
        // The later moment has as much on disk, and may have more confirmed.
        if (side === 'after') trial.at = cell;
      } else trials.push({ at: cell, cells: [cell] });
    }
  return trials;
}
