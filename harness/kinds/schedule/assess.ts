import { mean, sum } from 'd3-array';
import { roundMs } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import { mapDefined } from '../../core/primitives/amounts.js';
import { formatList, formatNumber, pluralise } from '../../core/primitives/format.js';
import { highest, lowest, toTenth } from '../../core/primitives/statistics.js';
import type { Assessment } from '../../judge/assessment.js';
import { diagnose } from '../../judge/diagnose.js';
import { modelAssessment } from '../shared/model/assessment.js';
import { DAY_MS, dayOf, timeOfDay } from './clocks.js';
import { SCHEDULE_RULES } from './findings/index.js';
import type { SCHEDULE_METRICS } from './metrics.js';
import type { SchedulePlan } from './plan.js';
import type { SITE_METRICS } from './schema.js';
import {
  dateOf,
  describeTrigger,
  localDaySteps,
  rightTriggersByDay,
  type SiteRun,
  type SiteYear,
  yearsOf,
} from './site-runs.js';

type SiteMetrics = Readonly<Record<'firesAt' | 'rightTriggers', readonly string[]>> &
  Readonly<Record<(typeof SITE_METRICS)[number], number | null>> & { readonly site: string };

const MOST_LISTED = 8;

const distinct = <Value>(values: readonly Value[]): Value[] => [...new Set(values)];
const countOf = (runs: readonly SiteRun[], matches: (run: SiteRun) => boolean): number => runs.filter(matches).length;
const ending =
  (wanted: SiteRun['outcome']) =>
  (run: SiteRun): boolean =>
    run.outcome === wanted;
const shortened = (all: readonly string[]): string[] =>
  all.length > MOST_LISTED ? [...all.slice(0, MOST_LISTED), `${all.length - MOST_LISTED} more`] : [...all];

export function assessSchedule(plan: SchedulePlan, history: History): Assessment {
  const years = yearsOf(plan, history);
  const runs = years.flatMap((year) => year.runs);
  const sites = years.map((year) => siteMetricsOf(year, plan, history));
  const standardTriggers = years.flatMap(({ standardOffsetMs }) =>
    plan.targetsMs.map((targetMs) => describeTrigger(targetMs - standardOffsetMs)),
  );
  const dailyTriggers = years.flatMap((year) => rightTriggersByDay(year, plan).flatMap(({ triggers }) => triggers));
  const allTriggers = distinct([...standardTriggers, ...dailyTriggers.filter((trigger) => trigger !== undefined)]);
  // One trigger serves a site for which it is the day before, and another for which it is not.
  const countTriggers = (triggers: readonly string[]): number =>
    distinct(triggers.map((trigger) => trigger.slice(0, 5))).length;
  const steps = years.flatMap(localDaySteps);
  const jobsMs = sites.flatMap(({ jobMs }) => jobMs ?? []);
  const [jobMinMs, jobMaxMs] = [lowest(jobsMs), highest(jobsMs)];

  const metrics = {
    runs: runs.length,
    onTarget: countOf(runs, ending('onTarget')),
    offTarget: countOf(runs, ending('offTarget')),
    skipped: countOf(runs, ending('skipped')),
    missed: countOf(runs, ending('missed')),
    doubled: sum(sites, (site) => site.doubled),
    dueWhileDown: sum(sites, (site) => site.dueWhileDown),
    caughtUp: countOf(runs, ({ dueWhileDown, outcome }) => dueWhileDown && outcome !== 'missed'),
    localTimes: distinct(runs.map(({ standardMs }) => standardMs % DAY_MS)).length,
    sitesOnTime: years.filter((year) =>
      year.runs.every(({ standardMs }) => plan.targetsMs.includes(standardMs % DAY_MS)),
    ).length,
    triggersNeeded: countTriggers(standardTriggers),
    triggersAllYear: countTriggers(allTriggers),
    driftSiteDays: sum(sites, (site) => site.driftSiteDays),
    offTargetDays: sum(sites, (site) => site.offTargetDays),
    daysWithoutTarget: dailyTriggers.filter((trigger) => trigger === undefined).length,
    daysWithoutRun: steps.filter((days) => days > 1).length,
    daysWithTwoRuns: steps.filter((days) => days < 1).length,
    jobMinMs,
    jobMaxMs,
    jobMeanMs: toTenth(mean(jobsMs) ?? null),
    jobRatio: jobMinMs && jobMaxMs ? toTenth(jobMaxMs / jobMinMs) : null,
  } satisfies Record<keyof typeof SCHEDULE_METRICS, unknown>;

  const forShifts = allTriggers.filter((trigger) => !standardTriggers.includes(trigger));
  const summary =
    `In this model, ${formatNumber(metrics.onTarget)} of ${pluralise(runs.length, 'run')} land on target. ` +
    `In standard time, the right UTC triggers are ${formatList(shortened(distinct(standardTriggers)))}` +
    (forShifts.length > 0 ? `; clock changes add ${formatList(shortened(forShifts))}.` : '.');
  return modelAssessment({
    summary: runs.length === 0 ? 'No run fell due.' : summary,
    notices: mapDefined(plan.dialectNotice, (notice) => [notice]),
    metrics,
    sites,
    findings: history.ending?.reason === 'complete' ? diagnose(SCHEDULE_RULES, { plan, years, metrics }) : [],
    lossRecords: () =>
      years.flatMap(({ site, runs: own }) =>
        own.flatMap(({ outcome, wallMs, localsMs }) =>
          outcome === 'onTarget'
            ? []
            : { site, outcome, date: dateOf(wallMs, plan), localTimes: localsMs.map(timeOfDay) },
        ),
      ),
  });
}

function siteMetricsOf(year: SiteYear, plan: SchedulePlan, history: History): SiteMetrics {
  const { site, runs } = year;
  const daysWith = (matches: (run: SiteRun) => boolean): number =>
    distinct(runs.filter(matches).map(({ wallMs }) => dayOf(wallMs))).length;
  const job = history.all('job-ended').find((event) => event.site === site);
  const days = rightTriggersByDay(year, plan).map(({ dayMs, triggers }) => ({
    dayMs,
    text: shortened(triggers.map((trigger) => trigger ?? 'none')).join(' + '),
  }));
  return {
    site,
    firesAt: shortened(distinct(runs.flatMap(({ localsMs }) => localsMs.map(timeOfDay)))),
    offTargetDays: daysWith(ending('offTarget')),
    driftSiteDays: daysWith(({ drifted }) => drifted),
    skipped: countOf(runs, ending('skipped')),
    doubled: countOf(runs, ({ localsMs }) => localsMs.length > 1),
    dueWhileDown: countOf(runs, ({ dueWhileDown }) => dueWhileDown),
    missed: countOf(runs, ending('missed')),
    jobMs: job ? roundMs(job.atMs - job.beganMs) : null,
    rightTriggers: days.flatMap(({ dayMs, text }, index) =>
      index === 0 ? text : text === days[index - 1]?.text ? [] : `${text} from ${dateOf(dayMs, plan).slice(5)}`,
    ),
  };
}
