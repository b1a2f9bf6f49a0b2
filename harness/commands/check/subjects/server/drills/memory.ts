import type { History } from '../../../../../core/history/history.js';
import { countRequests, formatNumber } from '../../../../../core/primitives/format.js';
import { GRPC_HEALTH_CHECK } from '../../../../../core/world/protocol.js';
import type { FindingCode } from '../../../../../kinds/experiment/names.js';
import { describeSlope, growthIn } from '../../../../../kinds/http/memory/growth.js';
import { KERNEL_BUFFER_MIB, slowReaderCost } from '../../../../../kinds/http/memory/slow-readers.js';
import { formatMiB } from '../../../../../kinds/shared/process/memory/format-mib.js';
import { startPeak } from '../../../../../kinds/shared/process/memory/start-spike.js';
import { formatMs } from '../../../drill-settings.js';
import { found } from '../../../run-outcome.js';
import type { DrillPhase } from '../flow-phase.js';
import type { ServerDrill } from '../server-drill.js';
import type { ServerTarget } from '../server-target.js';
import type { ServerTimings } from '../server-timings.js';
import { SLOW_ROUTE_MS } from '../slow-routes.js';
import { afterWarmUp, BURST, OUTCOMES } from './shared/parts.js';

const LOAD = { duration: '2s', whileMemoryGrows: '25s', requests: 150_000 } as const;
/** Each may leave a row in the user's database, or send a mail. */
const MOST_WRITES = 200;
/** Enough for some thousands of requests a second, and within the usual limit of 1,024 open files. */
const CLIENTS = { perMs: 8, least: 16, most: 512 } as const;
/** Each further client of a slow server that takes one request at a time would only add to the wait. */
const FEW_CLIENTS = 3;
/** A connection that a full backlog turned away is tried again after this long. */
const RECONNECT_MS = 1000;
const STALL_MS = { usual: 500, longer: 3000 } as const;
/** With fewer, a leak of some KiB a request is lost in the warm-up. */
const TELLING_REQUESTS = 10_000;
const SOAK = '--soak 1m';

/** A server may turn away load as dense as this, or recycle its workers under it. */
const OF_OVERLOAD: readonly FindingCode[] = ['fails-without-fault', 'ready-too-early', 'worker-replaced'];

export const memory: ServerDrill = {
  name: 'memory',
  group: 'running',
  description: 'No fault: memory through the start, with slow readers, and under sustained load.',
  reportsAlone: ['start-memory-spike', 'memory-grows', 'buffers-for-slow-clients'],
  spec: (timings, target) => ({
    load: [
      afterWarmUp(timings, {
        burst: takesTurns(timings) ? FEW_CLIENTS : BURST,
        readAfter: formatMs(timings.stallsLonger ? STALL_MS.longer : STALL_MS.usual),
      }),
      sustained(timings, target),
    ],
    unaudited: true,
    ignore: timings.exitsUnderLoad ? [] : OF_OVERLOAD,
    varies: ['sent', ...OUTCOMES],
  }),
  followUps: [
    { when: ({ run }) => exitedByItself(run.history), change: { exitsUnderLoad: true } },
    // The worker may not have made most of so large a response yet.
    {
      when: ({ run }) => {
        const cost = slowReaderCost(run.history);
        return (
          cost?.buffers === false && cost.risenMiB > cost.clients * KERNEL_BUFFER_MIB && !found(run, 'memory-kill')
        );
      },
      change: { stallsLonger: true },
    },
  ],
  findings: (all) =>
    all.filter(({ code, severity, acceptedBy }) =>
      OF_OVERLOAD.includes(code)
        ? severity === 'error' && !acceptedBy?.endsWith('ignore')
        : code !== 'memory-grows' || severity !== 'note',
    ),
  facts({ history }) {
    const [start, growth] = [startPeak(history), growthIn(history)];
    const isLevel = growth?.answer === 'level' && isTelling(history);
    return [
      ...(start ? [`${formatMiB(start.peakMiB)} to start`] : []),
      ...(growth ? [`${isLevel ? 'level at ' : ''}${formatMiB(growth.trend.to.mib)} under load`] : []),
    ];
  },
  omitsDowntime: true,
  notTried: (history) =>
    history.all('measured').length === 0
      ? ["memory (the server's processes cannot be seen)"]
      : [
          whyNoAnswer(history),
          !slowReaderCost(history) &&
            `what slow readers cost (--path to a response of ${KERNEL_BUFFER_MIB} MiB or more)`,
        ],
  suggests: (target, control) =>
    target.soak === undefined &&
    (mayWrite(target) || !control.requests.some(({ sentMs, endedMs }) => endedMs - sentMs < SLOW_ROUTE_MS))
      ? { option: SOAK, tries: `enough ${mayWrite(target) ? 'writes' : 'requests'} to show a small leak` }
      : undefined,
};

const takesTurns = ({ workMs, burstMs }: ServerTimings): boolean => workMs >= SLOW_ROUTE_MS && burstMs > 4 * workMs;

function sustained(timings: ServerTimings, target: ServerTarget): DrillPhase {
  const { workMs, burstMs } = timings;
  const { soak, base } = target;
  const byDefault = mayWrite(target) ? { ...LOAD, requests: MOST_WRITES } : LOAD;
  return {
    clients: takesTurns(timings)
      ? FEW_CLIENTS
      : Math.min(CLIENTS.most, Math.max(CLIENTS.least, Math.round(CLIENTS.perMs * workMs))),
    ...(soak === undefined ? byDefault : { duration: soak, whileMemoryGrows: LOAD.whileMemoryGrows }),
    // A connection for each request would use up the machine's ports.
    connections: 'keep-alive',
    start: 'settled',
    // Memory is read at least once after the start, however soon the load is over.
    after: '120ms',
    // The many clients of a slow route can overflow a backlog, and the kernel would go on trying for many seconds.
    ...(workMs >= SLOW_ROUTE_MS && { timeout: formatMs(RECONNECT_MS + 2 * burstMs) }),
    sends: base?.flow?.givesRequest ? 'flow' : undefined,
  };
}

function mayWrite({ method, path, protocol, base }: ServerTarget): boolean {
  if (protocol === 'grpc') return path !== GRPC_HEALTH_CHECK;
  const requests = base?.flow?.givesRequest ? base.flow.steps : [{ method, path }];
  return requests.some((each) => !/^(GET|HEAD)$/i.test(each.method ?? 'GET') || each.path?.includes('{id}'));
}

const exitedByItself = ({ generations }: History): boolean =>
  generations.some(({ exit, signals, readyMs }) => exit && readyMs !== undefined && signals.length === 0);

const answeredIn = ({ requests }: History): number => requests.filter(({ outcome }) => outcome === 'answered').length;

const isTelling = (history: History): boolean => answeredIn(history) >= TELLING_REQUESTS;

function whyNoAnswer(history: History): string | false {
  const [growth, answered] = [growthIn(history), answeredIn(history)];
  if (growth?.answer === 'grows' || (growth?.answer === 'level' && isTelling(history))) return false;
  const failed = history.requests.length - answered;
  const fix = failed > 0 ? `${formatNumber(failed)} more failed` : '--soak DURATION sends more';
  return growth?.answer === 'unsure' && isTelling(history)
    ? `whether a rise of ${describeSlope(growth.trend)} is a leak (${countRequests(answered)} are too few to tell; ${fix})`
    : `a small leak (${countRequests(answered)} are too few to tell; ${fix})`;
}
