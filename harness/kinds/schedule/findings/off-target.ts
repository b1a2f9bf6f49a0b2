import { pluralise } from '../../../core/primitives/format.js';
import type { Rule } from '../../../judge/rule.js';
import type { ScheduleEvidence } from './shared/evidence.js';

export const offTarget: Rule<ScheduleEvidence> = {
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
