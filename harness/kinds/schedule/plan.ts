import { mapDefined, ms } from '../../core/primitives/amounts.js';
import type { Span } from '../../core/primitives/span.js';
import { oneWayMs, type SiteSettings } from '../shared/model/sites.js';
import { clockOfZone, DAY_MS, type LocalClock, readOffsetMs, standardOffsetOf } from './clocks.js';
import { dialectNotice, wallTimesMs } from './cron.js';
import type { ScheduleSettings } from './schema.js';

/** The simulation runs this long before and after the year, which begins at different moments in different zones. */
export const MARGIN_MS = 2 * DAY_MS;

export interface SchedulePlan extends Pick<ScheduleSettings['schedule'], 'perSite' | 'clockChange' | 'catchUp'> {
  /** The moment that the history's times count from. */
  readonly originMs: number;
  readonly lengthMs: number;
  readonly sites: readonly {
    readonly name: string;
    readonly clock: LocalClock;
    readonly standardOffsetMs: number;
    readonly jobTripMs: number;
  }[];
  readonly schedulerClock: LocalClock;
  readonly schedulerStandardOffsetMs: number;
  /** How the other dialect would read the expression, if that differs and none was chosen. */
  readonly dialectNotice?: string;
  readonly wallTimesMs: readonly number[];
  /** The wanted times of day, from local midnight. */
  readonly targetsMs: readonly number[];
  readonly outages: readonly Span[];
  readonly jobTrips: number;
}

export function schedulePlan({ year, sites, schedule, job }: ScheduleSettings): SchedulePlan {
  const originMs = Date.UTC(year, 0, 1) - MARGIN_MS;
  const lengthMs = Date.UTC(year + 1, 0, 1) + MARGIN_MS - originMs;
  const clockOf = ({ zone, offset = '0', shift }: SiteSettings): LocalClock => {
    if (zone !== undefined) return clockOfZone(zone, originMs, lengthMs);
    const offsetMs = readOffsetMs(offset);
    if (!shift) return [{ atMs: 0, offsetMs }];
    const fromMs = Date.parse(shift.from) - originMs;
    return [
      { atMs: 0, offsetMs },
      { atMs: Math.max(0, fromMs), offsetMs: offsetMs + ms(shift.by) },
      { atMs: Math.max(0, fromMs + shift.days * DAY_MS), offsetMs },
    ];
  };
  const standardOf = ({ zone, offset = '0' }: SiteSettings, clock: LocalClock): number =>
    zone === undefined ? readOffsetMs(offset) : standardOffsetOf(clock, lengthMs);
  const schedulerClock = clockOf({ zone: schedule.zone });
  const timesMs = wallTimesMs(schedule, year).map((timeMs) => timeMs - originMs);
  const { perSite, clockChange, catchUp } = schedule;

  return {
    originMs,
    lengthMs,
    sites: Object.entries(sites).map(([name, site]) => {
      const clock = clockOf(site);
      const jobTripMs = job ? (job.pinned ? 0 : 2 * oneWayMs(site, job.at)) + ms(job.storeRead) : 0;
      return { name, clock, standardOffsetMs: standardOf(site, clock), jobTripMs };
    }),
    schedulerClock,
    schedulerStandardOffsetMs: standardOf({ zone: schedule.zone }, schedulerClock),
    dialectNotice: dialectNotice(schedule, year),
    wallTimesMs: timesMs,
    targetsMs: mapDefined(schedule.target, (target) => [readOffsetMs(target)]) ?? [
      ...new Set(timesMs.map((timeMs) => timeMs % DAY_MS)),
    ],
    outages: (schedule.outages ?? []).map((outage) => {
      const fromMs = Date.parse(outage.from) - originMs;
      return { fromMs, toMs: fromMs + ms(outage.for) };
    }),
    perSite,
    clockChange,
    catchUp,
    jobTrips: job?.trips ?? 0,
  };
}
