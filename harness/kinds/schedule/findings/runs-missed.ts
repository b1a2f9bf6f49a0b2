import { pluralise } from '../../../core/primitives/format.js';
import type { Rule } from '../../../judge/rule.js';
import { named, type ScheduleEvidence } from './shared/evidence.js';

export const runsMissed: Rule<ScheduleEvidence> = {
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
  countedIn: ['missed'],
  detect: (evidence) =>
    evidence.metrics.missed
      ? `Of ${pluralise(evidence.metrics.dueWhileDown ?? 0, 'run')} that fell due in an outage, ${pluralise(evidence.metrics.missed, 'was', 'were')} missed: ${named(evidence, ({ outcome }) => outcome === 'missed')}.`
      : undefined,
};
