/** How each kind of experiment is assessed, and how its metrics behave. */

import type { Experiment } from '../experiment/experiment.js';
import type { KindName } from '../experiment/names.js';
import type { History } from '../history/history.js';
import { METRICS, type MetricInfo } from '../kinds/http/metrics.js';
import { assessJobs, ITEM_TRAITS } from '../kinds/jobs/assess.js';
import { assessQueue } from '../kinds/queue/assess.js';
import { assessSchedule } from '../kinds/schedule/assess.js';
import { MODEL_TRAITS } from '../kinds/shared/model/assessment.js';
import { type Assessment, assessHttp } from './assessment.js';
import { expectationsThatCannotFail } from './cannot-fail.js';

const ASSESSORS: { readonly [Kind in KindName]: (experiment: Experiment<Kind>, history: History) => Assessment } = {
  http: assessHttp,
  jobs: assessJobs,
  queue: assessQueue,
  schedule: assessSchedule,
};

const TRAITS: Readonly<Record<string, MetricInfo>> = { ...METRICS, ...ITEM_TRAITS, ...MODEL_TRAITS };

export function assess<Kind extends KindName>(experiment: Experiment<Kind>, history: History): Assessment {
  const assessment = ASSESSORS[experiment.kind](experiment, history);
  const notices = [...(assessment.notices ?? []), ...expectationsThatCannotFail(experiment as Experiment)];
  return { ...assessment, notices: notices.length > 0 ? notices : undefined };
}

/** Of a user's own metric, all that is known is that a time varies, and is better short. */
export function metricInfo(metric: string): MetricInfo {
  return (
    TRAITS[metric.replace(/^sites\..*\./, '')] ??
    (metric.endsWith('Ms') ? { better: 'lower', varies: 'always' } : { better: 'neither' })
  );
}
