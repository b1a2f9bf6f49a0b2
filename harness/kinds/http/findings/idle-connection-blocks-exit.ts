import { isHttp2 } from '../../../core/history/events.js';
import { formatDuration, pluralise } from '../../../core/primitives/format.js';
import type { Evidence, ProcessRule } from '../../shared/process/evidence.js';
import { surveysOf } from './shared/stop-surveys.js';
import { marginOfStall, stalledStops, stopsIn } from './shared/stops.js';

export const idleConnectionBlocksExit: ProcessRule = {
  severity: 'error',
  title: 'Everything is answered, but idle connections hold the worker up',
  cause:
    'The worker waits for its connections, which a proxy or a client keeps alive. If a stop with none open needs the kill too, that is never-exits.',
  fix: 'On the stop signal, close the idle connections, those that have sent nothing too, and send "Connection: close" with each remaining response.',
  detail:
    'Found when only idle connections are left, the listener is closed, and the worker is either killed at the end of ' +
    'the grace or exits as soon as the client lets go. Behind a proxy, every deploy then ends in SIGKILL. Only a warning if ' +
    'the connections never sent a byte, or if the worker waits a second or more and then exits within the grace (which needs supervisor.stop.watch).',
  fixIn: {
    Node: 'server.close() closes only the connections that are idle at that moment, and none that has never sent a byte.',
    Python: 'With asyncio, keep a set of the open connections and close those that are between requests.',
    Go: 'srv.Shutdown closes idle connections, but waits 5 s for those that have never sent a byte.',
    gunicorn:
      'gunicorn waits for such a connection until --graceful-timeout, 30 s by default. Set that below the grace.',
  },
  recipeIn: ['Node', 'Next.js', 'NestJS', 'Python', 'Go', 'Ruby', 'Java'],
  needs: 'stop',
  margin: marginOfStall,

  adviceFor: (evidence) => ({
    ...(isHttp2(evidence.plan.worker.protocol.name) && {
      fix: 'On the stop signal, close each connection once it has no open stream, and those that have sent nothing too.',
    }),
    ...(blocked(evidence) ? onlySilent(evidence) && SILENT : DELAYED),
  }),
  countedIn: ['graceKills'],
  detect: (evidence) => blocked(evidence) ?? delayed(evidence),
};

const LEAST_DELAY_MS = 1000;
/** Surveys are a quarter of a second apart, and servers that poll for their last connection do so about once a second. */
const EXIT_FOLLOWS_MS = 1500;

const DELAYED = {
  severity: 'warning',
  cause: 'The worker waits until its idle connections time out, or for something else that takes as long.',
} as const;

const SILENT = {
  severity: 'warning',
  cause:
    "The worker waits for connections that have never sent a byte, as a browser's preconnect leaves them. Most servers do, and no request is lost.",
  fix: 'Behind a proxy, nothing is needed. If browsers connect directly, close such connections on the stop signal.',
} as const;

/** Whether every connection that held up a stop can be one that never sent a byte. */
function onlySilent(evidence: Evidence): boolean {
  const silent = evidence.history.all('connected-silently').filter(({ opened }) => opened).length;
  return (
    evidence.plan.load.every(({ request }) => request.connections !== 'keep-alive') &&
    stalledStops(evidence, 'idle-connections').every(({ stall }) => stall.idleConnections <= silent)
  );
}

function blocked(evidence: Evidence): string | undefined {
  const stall = stalledStops(evidence, 'idle-connections')[0]?.stall;
  const silent = onlySilent(evidence) ? ' that had sent nothing' : '';
  return (
    stall &&
    `With ${pluralise(stall.idleConnections, 'idle connection')} open${silent}, the worker ${stall.description}.`
  );
}

/** A phase with `release` tests the cause directly, and has shown by now that the connections were not it. */
function delayed(evidence: Evidence): string | undefined {
  const { history, plan } = evidence;
  if (plan.load.some(({ releaseMs }) => releaseMs !== undefined)) return undefined;
  for (const { generation, ownExit: exit } of stopsIn(evidence)) {
    if (!exit) continue;
    const onlyIdle = surveysOf(generation, history, 'stopping', exit.atMs).filter(
      ({ idleConnections, stages, processes }) =>
        idleConnections > 0 && Object.keys(stages).length === 0 && processes.every(({ listening }) => !listening),
    );
    const [first, last] = [onlyIdle[0], onlyIdle.at(-1)];
    if (first && last && last.atMs - first.atMs >= LEAST_DELAY_MS && exit.atMs - last.atMs <= EXIT_FOLLOWS_MS)
      return `With only ${pluralise(last.idleConnections, 'idle connection')} left, the worker stayed up for ${formatDuration(exit.atMs - first.atMs)}, and then exited by itself. That is within the grace of ${formatDuration(plan.supervisor.stop.graceMs)}, but slows every stop.`;
  }
  return undefined;
}
