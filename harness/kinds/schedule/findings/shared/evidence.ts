import { formatList } from '../../../../core/primitives/format.js';
import type { Metrics } from '../../../../judge/metric.js';
import type { SCHEDULE_METRICS } from '../../metrics.js';
import type { SchedulePlan } from '../../plan.js';
import { dateOf, type SiteRun, type SiteYear } from '../../site-runs.js';

export interface ScheduleEvidence {
  readonly plan: SchedulePlan;
  readonly years: readonly SiteYear[];
  readonly metrics: Metrics<keyof typeof SCHEDULE_METRICS>;
}

const MOST_NAMED = 4;

/** "berlin on 2026-03-29", for each run that matches. */
export function named({ plan, years }: ScheduleEvidence, matches: (run: SiteRun) => boolean): string {
  const all = years.flatMap(({ site, runs }) =>
    runs.filter(matches).map(({ wallMs }) => `${site} on ${dateOf(wallMs, plan)}`),
  );
  return formatList(all.length > MOST_NAMED ? [...all.slice(0, MOST_NAMED), `${all.length - MOST_NAMED} more`] : all);
}
