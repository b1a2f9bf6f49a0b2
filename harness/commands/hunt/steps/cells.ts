/** The table of a hunt: each side of each step, by each fault. */

import { SIDES, type Side, serviceOfStep, sourceOfStep } from '../../../core/world/steps.js';
import type { StepFault } from '../../../kinds/experiment/hunt-summary.js';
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

const FAULTS_OF = {
  services: ['kill', 'cut', 'stall'],
  disk: ['kill', 'power-loss', 'power-loss-strict'],
} as const;

const isOnDisk = ({ label }: FoundStep): boolean => sourceOfStep(label) === 'disk';
const isSync = (step: FoundStep): boolean => isOnDisk(step) && /^\w+: sync\b/.test(step.label);

export const isSameWork = (a: FoundStep, b: FoundStep | undefined): b is FoundStep =>
  b !== undefined && a.of?.phase === b.of?.phase && a.of?.route === b.of?.route && a.of?.round === b.of?.round;

/** `writesEffects`: the worker does things between its steps that a kill would tell apart. */
export function trialsOf(steps: readonly FoundStep[], isAsked: IsAsked, writesEffects: boolean): StepTrial[] {
  const trials: { at: Cell; cells: Cell[] }[] = [];
  const latest = new Map<StepFault, (typeof trials)[number]>();
  const leavesSameState = ({ step, side, fault }: Cell, previous: Cell, index: number): boolean => {
    if (fault === 'cut' || fault === 'stall') return false;
    if (side === 'after') return fault === 'kill' && isSync(step) && previous.step === step;
    const before = previous.step;
    if (before !== steps[index - 1] || previous.side !== 'after' || !isSameWork(step, before)) return false;
    // After a change to a file, the worker goes on until its next step, and may answer meanwhile.
    const answeredBetween = (before.lateMs === undefined) !== (step.lateMs === undefined);
    return step.followsInTurn && !writesEffects && (isOnDisk(before) || !answeredBetween);
  };

  for (const [index, step] of steps.entries())
    for (const side of step.completes ? SIDES : SIDES.slice(0, 1))
      for (const fault of FAULTS_OF[sourceOfStep(step.label)]) {
        if (!isAsked(fault, serviceOfStep(step.label))) continue;
        const cell = { step, side, fault };
        const trial = latest.get(fault);
        const previous = trial?.cells.at(-1);
        if (trial && previous && leavesSameState(cell, previous, index)) {
          trial.cells.push(cell);
          // The later moment has as much on disk, and may have more confirmed.
          if (side === 'after') trial.at = cell;
        } else latest.set(fault, trials[trials.push({ at: cell, cells: [cell] }) - 1] as (typeof trials)[number]);
      }
  return trials;
}
