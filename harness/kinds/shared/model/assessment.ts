import { type MetricName, OF_SITES } from '../../../experiment/names.js';
import type { SiteRow } from '../../../experiment/result.js';
import type { Assessment } from '../../../judge/assessment.js';
import type { MetricInfo } from '../../http/metrics.js';

type OwnMetric = Exclude<MetricName<'queue' | 'schedule'>, MetricName<'http'>>;

const better = (way: MetricInfo['better'], names: readonly OwnMetric[]): [string, MetricInfo][] =>
  names.map((name) => [name, { better: way }]);

/** Times are left out, being better short in any case. */
export const MODEL_TRAITS: Readonly<Record<string, MetricInfo>> = Object.fromEntries([
  ...better('higher', ['delivered', 'onTarget', 'sitesOnTime']),
  ...better('lower', [
    'deadLettered',
    'expired',
    'missing',
    'peakBacklog',
    'consumerCalls',
    'retryCalls',
    'redelivered',
    'duplicates',
    'staleKeys',
    'putBackWrites',
    'copyWrites',
    'bufferedKeys',
    'stateWrites',
    'sequenceChecks',
    'offTarget',
    'skipped',
    'missed',
    'doubled',
    'dueWhileDown',
    'localTimes',
    'triggersNeeded',
    'triggersAllYear',
    'driftSiteDays',
    'offTargetDays',
    'daysWithoutTarget',
    'daysWithoutRun',
    'daysWithTwoRuns',
    'jobRatio',
  ]),
]);

/** No machine can disturb a model, and it has no fault that could fail to fire. Each site's numbers become metrics. */
export function modelAssessment(
  parts: Pick<Assessment, 'summary' | 'metrics' | 'findings' | 'lossRecords'> & { readonly sites: readonly SiteRow[] },
): Assessment {
  const ofSites = parts.sites.flatMap(({ site, ...row }) =>
    Object.entries(row).flatMap(([name, value]) =>
      typeof value === 'number' ? [[`${OF_SITES}${site}.${name}`, value]] : [],
    ),
  );
  return {
    ...parts,
    metrics: { ...parts.metrics, ...Object.fromEntries(ofSites) },
    causes: {},
    losses: [],
    untested: [],
    disturbance: { state: 'calm', waitMs: 0, stealMs: 0, lagMs: 0 },
  };
}
