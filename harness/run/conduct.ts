import type { Plan } from '../experiment/experiment.js';
import { deadlineMs } from '../faults/deadline.js';
import { injectFault } from '../faults/inject.js';
import { balance } from '../load/balancer.js';
import { driveLoad } from '../load/drive.js';
import { releaseDuringStops } from '../load/release.js';
import type { Rig } from '../load/rig.js';
import { Traffic } from '../load/traffic.js';
import { Fleet } from '../supervisor/fleet.js';
import { survey } from '../world/survey.js';
import type { World } from '../world/world.js';
import { FinishLine } from './finish-line.js';

/** Sets an experiment going in a world. It is over when the journal records `ended`. */
export function conduct(world: World, plan: Plan): void {
  const { clock, journal } = world;
  const end = (reason: 'complete' | 'never-ready'): void => {
    survey(world, 'end', () => journal.record({ type: 'ended', atMs: clock.nowMs(), reason }));
  };

  const fleet = new Fleet(world, plan);
  const route = plan.balanced ? balance(world, fleet, plan.supervisor.routingLagMs) : undefined;
  const rig: Rig = { world, plan, fleet, traffic: new Traffic(world, route) };
  const finishLine = new FinishLine(world, fleet, () => end('complete'));

  for (const [index, fault] of plan.faults.entries()) injectFault(rig, fault, index, finishLine);
  releaseDuringStops(rig);
  driveLoad(rig, (load) => (load === 'settled' ? finishLine.settleLoad() : end(load)));
  clock.after(deadlineMs(plan), () => journal.record({ type: 'ended', atMs: clock.nowMs(), reason: 'deadline' }));
}
