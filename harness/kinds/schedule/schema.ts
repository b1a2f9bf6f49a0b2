import * as z from 'zod';
import { addIssue, section } from '../../core/config/objects.js';
import { duration, flag, integer, longPositiveDuration, oneOf, textLike } from '../../core/config/scalars.js';
import { expectKeys } from '../../judge/expect-schema.js';
import { commonKeys } from '../shared/common-keys.js';
import { checkPlace, expectOfSites, instant, name, sites, zone } from '../shared/model/sites.js';
import { DIALECTS, whyNotACron } from './cron.js';
import { SCHEDULE_METRICS } from './metrics.js';

export const SITE_METRICS = [
  'offTargetDays',
  'driftSiteDays',
  'skipped',
  'doubled',
  'dueWhileDown',
  'missed',
  'jobMs',
] as const;

// Functions, so that a command builds only the schema of a kind that it reads.
const schedule = () =>
  section({
    cron: textLike(/^\s*(@\w+|([^\s:]+\s+){4}[^\s:]+)\s*$/, 'five fields in quotes, such as "0 2 * * *"'),
    dialect: oneOf(DIALECTS)
      .optional()
      .describe('How a day field with a star and a step is combined with the other. By default, as Kubernetes does.'),
    zone: zone.optional().describe("The scheduler's clock. By default, UTC."),
    perSite: flag.prefault(false).describe("Each site has a scheduler of its own, on the site's clock."),
    target: textLike(/^([01]?\d|2[0-3]):[0-5]\d$/, 'a time of day, such as 02:00')
      .optional()
      .describe("The local time that is wanted. By default, the expression's own."),
    clockChange: oneOf(['wall-clock', 'once'])
      .prefault('wall-clock')
      .describe('Whether a time that is left out or repeated fires as often as the clock shows it, or once.'),
    outages: z
      .array(section({ from: instant, for: longPositiveDuration }))
      .max(1000, 'has over 1,000. List fewer.')
      .nullish()
      .describe('When the scheduler is down.'),
    catchUp: oneOf(['none', 'latest', 'all'])
      .prefault('none')
      .describe('Which of the runs that fell due it makes when it is back.'),
  }).superRefine((value, context) => {
    if (value.perSite && value.zone !== undefined)
      addIssue(context, "cannot stand beside perSite, which uses each site's clock. Keep one.", 'zone');
  });

const job = () =>
  section({
    trips: integer(1, 10_000).describe('Return trips to the store, one after another.'),
    at: name.optional().describe("Where the store is: which of each site's latencies applies."),
    storeRead: duration.prefault('0'),
    pinned: flag
      .prefault(false)
      .describe("It runs beside the store, rather than at whichever site's location the platform picks."),
  });

export const scheduleSchema = (findingCodes: readonly string[]) =>
  section({
    ...commonKeys('schedule'),
    year: integer(1980, 2100).describe('The year that is played.'),
    sites,
    schedule: schedule(),
    job: job().optional().describe('What the run does, for timing it.'),
    expect: section({ ...expectKeys(SCHEDULE_METRICS, findingCodes), sites: expectOfSites(SITE_METRICS) }).optional(),
  }).superRefine((settings, context) => {
    const { year } = settings;
    const problem = whyNotACron(settings.schedule, year);
    if (problem) addIssue(context, problem, 'schedule', 'cron');
    if (settings.job) checkPlace(settings.sites, settings.job.at, context, 'job', 'at');
    for (const [siteName, site] of Object.entries(settings.sites)) {
      if ((site.zone ?? site.offset) === undefined)
        addIssue(context, 'has no clock. Add zone: Europe/Berlin or offset: +1, for example.', 'sites', siteName);
    }
    settings.schedule.outages?.forEach(({ from }, index) => {
      if (!from.startsWith(`${year}`))
        addIssue(
          context,
          `is not in ${year}, the year that is played. Change one of them.`,
          'schedule',
          'outages',
          index,
          'from',
        );
    });
  });

export type ScheduleSettings = z.output<ReturnType<typeof scheduleSchema>>;
