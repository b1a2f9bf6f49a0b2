/** How each run of the year looked from each site, from the history alone. */
import { group, range } from 'd3-array';
import type { History } from '../../core/history/history.js';
import { DAY_MS, dayOf, instantsOf, type LocalClock, offsetAt, timeOfDay } from './clocks.js';
import type { SCHEDULE_OUTCOMES } from './metrics.js';
import { MARGIN_MS, type SchedulePlan } from './plan.js';

export interface SiteRun {
  readonly wallMs: number;
  /** When the run fell due. */
  readonly dueMs: number;
  /** What the site's clock showed, each time that it ran. */
  readonly localsMs: readonly number[];
  /** What that clock would show if no clock were ever changed. */
  readonly standardMs: number;
  readonly outcome: keyof typeof SCHEDULE_OUTCOMES;
  readonly dueWhileDown: boolean;
  /** A clock change has moved the run from its standard local time. */
  readonly drifted: boolean;
}

export interface SiteYear {
  readonly site: string;
  readonly clock: LocalClock;
  readonly standardOffsetMs: number;
  readonly runs: readonly SiteRun[];
}

export function yearsOf(plan: SchedulePlan, history: History): SiteYear[] {
  const { sites, perSite, targetsMs, schedulerStandardOffsetMs } = plan;
  const clocks = group(history.all('clock-set'), ({ site }) => site);
  const triggers = group(
    history.all('triggered'),
    ({ site }) => site,
    ({ wallMs }) => wallMs,
  );
  return sites.flatMap(({ name: site, standardOffsetMs }) => {
    const [clock, schedulerClock] = [clocks.get(site), clocks.get(perSite ? site : undefined)];
    if (!clock || !schedulerClock) return [];
    const aheadMs = perSite ? 0 : standardOffsetMs - schedulerStandardOffsetMs;
    const runs = [...(triggers.get(perSite ? site : undefined) ?? [])].map(([wallMs, events]): SiteRun => {
      const localsMs = events.flatMap(({ how, atMs }) =>
        how === 'fired' || how === 'caught-up' ? atMs + offsetAt(clock, atMs) : [],
      );
      const dueWhileDown = events.some(({ how }) => how === 'missed' || how === 'caught-up');
      const onTarget = localsMs.every((localMs) => targetsMs.includes(localMs % DAY_MS));
      const notRun = dueWhileDown ? 'missed' : 'skipped';
      return {
        wallMs,
        dueMs: instantsOf(schedulerClock, wallMs)[0] ?? events[0]?.atMs ?? 0,
        localsMs,
        standardMs: wallMs + aheadMs,
        outcome: localsMs.length === 0 ? notRun : onTarget ? 'onTarget' : 'offTarget',
        dueWhileDown,
        drifted: !dueWhileDown && localsMs.some((localMs) => localMs !== wallMs + aheadMs),
      };
    });
    return [{ site, clock, standardOffsetMs, runs: runs.sort((a, b) => a.wallMs - b.wallMs) }];
  });
}

/** For daily runs that a clock change carries over midnight: how many local days lie between each and the one before. */
export function localDaySteps({ runs }: SiteYear): number[] {
  return runs.flatMap(({ wallMs, localsMs: [localMs], dueWhileDown }, index) => {
    const before = runs[index - 1];
    const [beforeMs] =
      before && !before.dueWhileDown && !dueWhileDown && wallMs - before.wallMs === DAY_MS ? before.localsMs : [];
    return localMs === undefined || beforeMs === undefined ? [] : dayOf(localMs) - dayOf(beforeMs);
  });
}

/** For each local day of the year, the UTC times that fall on the targets. A target that the clock jumps over has none. */
export function rightTriggersByDay(
  { clock }: SiteYear,
  { lengthMs, targetsMs }: SchedulePlan,
): { dayMs: number; triggers: (string | undefined)[] }[] {
  return range(MARGIN_MS, lengthMs - MARGIN_MS, DAY_MS).map((dayMs) => ({
    dayMs,
    triggers: targetsMs.map((targetMs) => {
      const [atMs] = instantsOf(clock, dayMs + targetMs);
      return atMs === undefined ? undefined : describeTrigger(atMs - dayMs);
    }),
  }));
}

/** Words a trigger time, given in ms from UTC midnight of the site's date. */
export function describeTrigger(ms: number): string {
  return timeOfDay(ms) + (ms < 0 ? ' the day before' : ms >= DAY_MS ? ' the day after' : '');
}

export const dateOf = (ms: number, { originMs }: SchedulePlan): string =>
  new Date(originMs + ms).toISOString().slice(0, 10);
