import { countRequests, formatNumber } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { formatMiB } from '../../shared/process/memory/format-mib.js';
import {
  describeOutlook,
  describeSlope,
  ENOUGH_REQUESTS,
  type Growth,
  growthIn,
  mayHaveGrown,
} from '../memory/growth.js';

/** From here on, growth that no collector explains is worth a note. */
const NOTED_FROM_REQUESTS = 10_000;

const UNSURE = {
  severity: 'note',
  cause: 'A leak, a cache that is still filling, or requests that pile up. This run cannot tell them apart.',
  fix: `Send ${formatNumber(ENOUGH_REQUESTS)} requests or more, at a rate that the worker keeps up with.`,
} as const;

const isShown = ({ answer, trend }: Growth): boolean =>
  answer === 'grows' ||
  (answer === 'unsure' && trend.to.requests >= NOTED_FROM_REQUESTS && trend.unexplainedMiB > trend.swingMiB);

export const memoryGrows: ProcessRule = {
  severity: 'warning',
  title: "The worker's memory grows with every request, and does not level off",
  cause:
    'Something is kept for each request: an entry in a map or a session store, a listener, a timer. A cache with a bound that this load did not reach looks the same.',
  fix: 'Give every cache and in-memory store a size limit. To find what is kept, compare heap snapshots from before and after some load.',
  detail:
    'Found when a line through the second half of the requests still rises at their end, by more than the collector of the ' +
    'runtime could explain. That takes 30,000 requests, or 256 MiB of such growth. After 10,000, it is a note.',
  fixIn: {
    Node: "Start with --heapsnapshot-signal=SIGUSR2, and compare two snapshots in Chrome's DevTools. Replace a Map with lru-cache, and express-session's MemoryStore with a real store.",
    Python: 'Compare two tracemalloc snapshots. Give functools.lru_cache a maxsize.',
    Go: 'Compare two heap profiles with `go tool pprof -diff_base`, and look for goroutines that never end.',
    Java: 'Compare two outputs of `jcmd PID GC.class_histogram`.',
  },
  timingIndependent: true,
  adviceFor: ({ history }) => (growthIn(history)?.answer === 'unsure' ? UNSURE : undefined),
  detect({ history, plan }) {
    const growth = mayHaveGrown(history) && growthIn(history);
    if (!growth || !isShown(growth)) return undefined;
    const { trend, points } = growth;
    return (
      `Memory grows by ${describeSlope(trend)}; at this rate, ${describeOutlook(trend, plan.supervisor.memory?.limitMiB)}. ` +
      `It went from ${formatMiB(points[0]?.mib ?? 0)} to ${formatMiB(trend.to.mib)} in ${countRequests(trend.to.requests)}, and was still rising.`
    );
  },
};
