import { pluralise } from '../../../core/primitives/format.js';
import type { Rule } from '../../../judge/rule.js';
import { named, type ScheduleEvidence } from './shared/evidence.js';

export const clockChange: Rule<ScheduleEvidence> = {
  severity: 'error',
  title: 'A clock change skips a run, or doubles one',
  cause:
    "The run's time lies in the hour that is left out in spring and repeated in autumn, or the change carries it over midnight.",
  fix: 'Choose a time away from the change and from midnight, and give each run a unique key of its site and local date.',
  detail:
    'Schedulers differ here, so set schedule.clockChange to what yours does. Most changes fall between midnight and 03:00, local time.',
  countedIn: ['skipped', 'doubled', 'daysWithoutRun', 'daysWithTwoRuns'],
  detect(evidence) {
    const { skipped, doubled, daysWithoutRun, daysWithTwoRuns } = evidence.metrics;
    const parts = [
      skipped && `skipped for ${named(evidence, ({ outcome }) => outcome === 'skipped')}`,
      doubled && `doubled for ${named(evidence, ({ localsMs }) => localsMs.length > 1)}`,
      (daysWithoutRun || daysWithTwoRuns) &&
        `carried over midnight, which leaves ${pluralise(daysWithoutRun ?? 0, 'local day')} with no run and ${daysWithTwoRuns} with two`,
    ].filter(Boolean);
    return parts.length > 0 ? `A run was ${parts.join('; a run was ')}.` : undefined;
  },
};
