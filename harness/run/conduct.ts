import type { Plan } from '../experiment/experiment.js';
import { injectFault } from '../faults/inject.js';
import { driveLoad } from '../load/drive.js';
import { releaseDuringStops } from '../load/release.js';
import type { Rig } from '../load/rig.js';
import { Traffic } from '../load/traffic.js';
import { supervise } from '../supervisor/supervise.js';
import { survey } from '../world/survey.js';
import type { World } from '../world/world.js';
import { deadlineMs } from './deadline.js';
import { FinishLine } from './finish-line.js';

/** Sets an experiment going in a world. It is over when the journal records `ended`. */
export function conduct(world: World, plan: Plan): void {
  const { clock, journal } = world;
  const end = (reason: 'complete' | 'never-ready'): void => {
    survey(world, 'end', () => journal.record({ type: 'ended', atMs: clock.nowMs(), reason }));
  };

  const supervisor = supervise(world, plan);
  const rig: Rig = { world, plan, supervisor, traffic: new Traffic(world) };
  const finishLine = new FinishLine(world, supervisor, () => end('complete'));

  for (const [index, fault] of plan.faults.entries()) injectFault(rig, fault, index, finishLine);
  releaseDuringStops(rig);
  driveLoad(rig, (load) => (load === 'settled' ? finishLine.settleLoad() : end(load)));
  clock.after(deadlineMs(plan), () => journal.record({ type: 'ended', atMs: clock.nowMs(), reason: 'deadline' }));
}
