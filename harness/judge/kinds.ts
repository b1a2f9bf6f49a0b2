/** How each kind of experiment is assessed, and how its metrics behave. */

import type { Experiment } from '../experiment/experiment.js';
import type { KindName } from '../experiment/vocabulary.js';
import { assessJobs, ITEM_TRAITS } from '../jobs/assess.js';
import { MODEL_TRAITS } from '../models/assessment.js';
import { assessQueue } from '../models/queue/assess.js';
import { assessSchedule } from '../models/schedule/assess.js';
import { type Assessment, assessHttp } from './assessment.js';
import { expectationsThatCannotFail } from './cannot-fail.js';
import type { History } from './ledger.js';
import { METRICS, type MetricInfo } from './metrics.js';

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
