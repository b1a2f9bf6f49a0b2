import type { EventOf } from '../../../core/history/events.js';
import { stopSignal } from '../../../core/history/generation.js';
import { pluralise } from '../../../core/primitives/format.js';
import { memoise } from '../../../core/primitives/memoise.js';
import type { Evidence, ProcessRule } from '../../shared/process/evidence.js';
import { HTTP2_DRAIN } from './shared/goaway.js';
import type { Stall } from './shared/stall.js';
import { describeStop, marginOfStall, type Stop, stalledStops } from './shared/stops.js';

export const noGoaway: ProcessRule = {
  severity: 'warning',
  title: 'An HTTP/2 connection gets no GOAWAY at a stop',
  cause: 'The worker closes its listener, or exits, and does not tell the clients of its open connections.',
  fix: 'On the stop signal, send GOAWAY on every connection, finish the streams that are open, and then close it.',
  detail:
    'Found when a connection that has carried a request is closed after the stop signal with no GOAWAY, or has none while the ' +
    'stop waits for it. Its client goes on sending, and cannot tell which requests are safe to send again. It is an error ' +
    'when such connections hold the worker up, in place of idle-connection-blocks-exit.',
  fixIn: HTTP2_DRAIN,
  needs: 'stop',
  hides: { 'keep-alive-reset': 'symptom', 'idle-connection-blocks-exit': 'coarser' },
  margin: marginOfStall,
  adviceFor: (evidence) => (heldUp(evidence) ? { severity: 'error' } : undefined),
  countedIn: ['graceKills'],
  detect(evidence) {
    const stall = heldUp(evidence);
    if (stall)
      return `With ${pluralise(stall.idleConnections, 'idle connection')} open and no GOAWAY sent, the worker ${stall.description}.`;
    const closed = endedWithoutGoaway(evidence).filter(
      ({ by, atMs, generation }) =>
        by === 'server' && generation.signals.every((sent) => sent.signal !== 'SIGKILL' || sent.atMs > atMs),
    );
    // An error of idle-connection-blocks-exit must not be shown as this warning.
    return closed[0] && stalledStops(evidence).length === 0
      ? `The worker ${describeStop(closed[0])}, and closed ${pluralise(closed.length, 'connection')} with no GOAWAY.`
      : undefined;
  },
};

type Ended = EventOf<'closed-without-goaway'> & Pick<Stop, 'generation' | 'signal'>;

/** The connections that ended after their worker's stop signal. */
const endedWithoutGoaway = memoise(({ history }: Evidence): readonly Ended[] => {
  const events = new Map(history.all('closed-without-goaway').map((event) => [event.firstRequest, event]));
  if (events.size === 0) return [];
  return [...history.requests.filter(({ id }) => events.has(id))].flatMap((request) => {
    const [event, generation] = [events.get(request.id), history.generationOf(request)];
    const signal = generation && stopSignal(generation);
    return event && signal && event.atMs >= signal.atMs ? { ...event, generation, signal } : [];
  });
});

const heldUp = (evidence: Evidence): Stall | undefined =>
  stalledStops(evidence, 'idle-connections').find(({ generation }) =>
    endedWithoutGoaway(evidence).some((ended) => ended.generation === generation),
  )?.stall;
