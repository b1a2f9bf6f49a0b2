import type { EventOf } from '../../core/history/events.js';
import type { ModelWorld } from '../../core/world/world.js';
import { scheduleOutages } from '../shared/model/outages.js';
import { recordEnd } from '../shared/record-end.js';
import { instantsOf, jumpOver } from './clocks.js';
import type { SchedulePlan } from './plan.js';

/** Simulates a year: the clocks change, the scheduler goes down and comes back, and each trigger falls due. */
export function startSchedule(world: ModelWorld, plan: SchedulePlan): void {
  const { clock, journal } = world;
  const ofSites = plan.sites.map(({ name, clock: localClock }) => ({ site: name, localClock }));
  const central = { site: undefined, localClock: plan.schedulerClock };
  const record = (site: string | undefined, wallMs: number, how: EventOf<'triggered'>['how']): void =>
    journal.record({ type: 'triggered', atMs: clock.nowMs(), site, wallMs, how });

  for (const { site, localClock } of [central, ...ofSites]) {
    for (const { atMs, offsetMs } of localClock)
      clock.at(atMs, () => journal.record({ type: 'clock-set', atMs, site, offsetMs }));
  }

  /** For each scheduler, the runs that have fallen due while it was down. */
  const owed = new Map<string | undefined, number[]>();
  const settleOwed = (catchUp: SchedulePlan['catchUp']): void => {
    for (const [site, wallTimesMs] of owed) {
      for (const [index, wallMs] of wallTimesMs.entries()) {
        const caughtUp = catchUp === 'all' || (catchUp === 'latest' && index === wallTimesMs.length - 1);
        record(site, wallMs, caughtUp ? 'caught-up' : 'missed');
      }
    }
    owed.clear();
  };
  const isDown = scheduleOutages(world, plan.outages, () => settleOwed(plan.catchUp));

  for (const { site, localClock } of plan.perSite ? ofSites : [central]) {
    for (const wallMs of plan.wallTimesMs) {
      const shownMs = instantsOf(localClock, wallMs);
      const fallDue = (): unknown =>
        isDown() ? (owed.get(site)?.push(wallMs) ?? owed.set(site, [wallMs])) : record(site, wallMs, 'fired');
      if (plan.clockChange === 'once') clock.at(shownMs[0] ?? jumpOver(localClock, wallMs), fallDue);
      else if (shownMs.length === 0) clock.at(jumpOver(localClock, wallMs), () => record(site, wallMs, 'skipped'));
      else for (const atMs of shownMs) clock.at(atMs, fallDue);
    }
  }

  if (plan.jobTrips > 0) for (const site of plan.sites) timeJob(world, site, plan.jobTrips);
  clock.atEndOfInstant(plan.lengthMs, () => {
    settleOwed('none');
    recordEnd(world, { reason: 'complete' });
  });
}

/** Times the job from one site's location. Every site is timed, since the platform may pick any. */
function timeJob(
  { clock, journal }: ModelWorld,
  { name: site, jobTripMs }: SchedulePlan['sites'][number],
  trips: number,
): void {
  const beganMs = clock.nowMs();
  const travel = (left: number): unknown =>
    left === 0
      ? journal.record({ type: 'job-ended', atMs: clock.nowMs(), site, beganMs })
      : clock.after(jobTripMs, () => travel(left - 1));
  travel(trips);
}
