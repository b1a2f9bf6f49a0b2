import type { KindName } from '../../experiment/names.js';
import { OF_SITES } from '../../experiment/names.js';

const OF_PROCESSES = 'restarts restartDelayMs gaveUp memoryKills graceKills livenessKills peakRssMiB stopMs';

/** The metrics of the first release. Never add to these: an older baseline rightly lacks a newer metric. */
const FIRST_METRICS: Readonly<Record<KindName, string>> = {
  http: `sent answered rejected dropped ${OF_PROCESSES} peakReportedMiB evicted downtimeMs latencyP50Ms latencyP99Ms
    retries recovered leastReady deployMs`,
  jobs: `items completed duplicated failed cancelled stuck lost redone recoveryMs ${OF_PROCESSES}`,
  queue: `messages delivered deadLettered expired missing enqueueMs returnMs visibleMs transitMs queuedMs peakBacklog
    consumerCalls consumerStartMs consumerMs retryCalls redelivered duplicates keys staleKeys putBackWrites copyWrites
    restored bufferedKeys stateWrites bufferWaitMs sequenceChecks restarts restartDelayMs gaveUp`,
  schedule: `runs onTarget offTarget skipped missed doubled dueWhileDown caughtUp localTimes sitesOnTime triggersNeeded
    triggersAllYear driftSiteDays offTargetDays daysWithoutTarget daysWithoutRun daysWithTwoRuns jobMinMs jobMaxMs
    jobMeanMs jobRatio`,
};

/** Whether `accept` has always recorded this metric, so that a baseline without it is damaged. */
export function isFirstMetric(metric: string, kind: KindName): boolean {
  const name = metric.startsWith(OF_SITES) ? metric.slice(metric.lastIndexOf('.') + 1) : metric;
  return FIRST_METRICS[kind].split(/\s+/).includes(name);
}
