import type { Rule } from '../../../judge/rule.js';
import { capitalised, formatList, pluralise } from '../../../primitives/format.js';
import type { Metrics } from '../../http/metrics.js';
import type { SchedulePlan } from '../plan.js';
import { dateOf, type SiteRun, type SiteYear } from '../site-runs.js';

interface ScheduleEvidence {
  readonly plan: SchedulePlan;
  readonly years: readonly SiteYear[];
  readonly metrics: Metrics;
}

const MOST_NAMED = 4;

/** "berlin on 2026-03-29", for each run that matches. */
function named({ plan, years }: ScheduleEvidence, matches: (run: SiteRun) => boolean): string {
  const all = years.flatMap(({ site, runs }) =>
    runs.filter(matches).map(({ wallMs }) => `${site} on ${dateOf(wallMs, plan)}`),
  );
  return formatList(all.length > MOST_NAMED ? [...all.slice(0, MOST_NAMED), `${all.length - MOST_NAMED} more`] : all);
}

const offTarget: Rule<ScheduleEvidence> = {
  severity: 'warning',
  title: 'Runs land at another local time than the one that is wanted',
  cause: 'The scheduler keeps one clock and the sites keep others, which also move when they change to summer time.',
  fix: "Schedule each site by its own zone, or fire more often and let each site's run check its local time.",
  detail:
    'A fixed set of UTC triggers is right only between two clock changes. The table of sites gives the right ones, with their dates.',
  adviceFor: ({ plan }) =>
    plan.perSite
      ? {
          cause:
            "Each site has its own clock already. The expression's time is not the target, or a clock change or an outage moved the run.",
          fix: 'Make the expression fire at the target, at a time away from the clock changes.',
        }
      : undefined,
  detect({ years, metrics: { offTargetDays, driftSiteDays } }) {
    const sites = years.filter(({ runs }) => runs.some(({ outcome }) => outcome === 'offTarget')).length;
    const drift = driftSiteDays ? ` Clock changes move a run on ${pluralise(driftSiteDays, 'site-day')}.` : '';
    return offTargetDays
      ? `At ${sites} of ${pluralise(years.length, 'site')}, runs are off target on ${pluralise(offTargetDays, 'site-day')}.${drift}`
      : undefined;
  },
};

const clockChange: Rule<ScheduleEvidence> = {
  severity: 'error',
  title: 'A clock change skips a run, or doubles one',
  cause:
    'Its time lies in the hour that is left out in spring and repeated in autumn, or the change carries it over midnight.',
  fix: 'Choose a time away from the change and from midnight, and give each run a unique key of its site and local date.',
  detail:
    'Schedulers differ here, so set schedule.clockChange to what yours does. Most changes fall between midnight and 03:00, local time.',
  detect(evidence) {
    const { skipped, doubled, daysWithoutRun, daysWithTwoRuns } = evidence.metrics;
    const parts = [
      skipped && `skipped for ${named(evidence, ({ outcome }) => outcome === 'skipped')}`,
      doubled && `doubled for ${named(evidence, ({ localsMs }) => localsMs.length > 1)}`,
      (daysWithoutRun || daysWithTwoRuns) &&
        `carried over midnight, which leaves ${pluralise(daysWithoutRun ?? 0, 'local day')} with no run and ${daysWithTwoRuns} with two`,
    ].filter(Boolean);
    return parts.length > 0 ? `${capitalised(parts.join('; '))}.` : undefined;
  },
};

const runsMissed: Rule<ScheduleEvidence> = {
  severity: 'error',
  title: 'Runs fell due while the scheduler was down, and were never made',
  cause: 'On its return the scheduler looks only ahead, or catches up on the latest run alone.',
  fix: 'Store when each run is next due, and catch up from there after a restart (schedule.catchUp).',
  detail:
    'A run that is caught up is late, and may land in working hours. `dueWhileDown` is what would be missed with no catching up.',
  adviceFor: ({ plan }) =>
    ({
      none: undefined,
      latest: {
        cause: 'On its return the scheduler catches up on the latest run alone, or it did not return within the year.',
        fix: 'Catch up on every run that fell due, if each one matters, or shorten the outage.',
      },
      all: {
        cause: 'The scheduler catches up on every run, but was still down when the year that is played ended.',
        fix: 'Shorten the outage, and alert on a run that is overdue.',
      },
    })[plan.catchUp],
  detect: (evidence) =>
    evidence.metrics.missed
      ? `Of ${pluralise(evidence.metrics.dueWhileDown ?? 0, 'run')} that fell due in an outage, ${pluralise(evidence.metrics.missed, 'was', 'were')} missed: ${named(evidence, ({ outcome }) => outcome === 'missed')}.`
      : undefined,
};

export const SCHEDULE_RULES = { 'off-target': offTarget, 'clock-change': clockChange, 'runs-missed': runsMissed };
