import { isHttp2 } from '../../core/history/events.js';
import { mapDefined } from '../../core/primitives/amounts.js';
import { amountOf, DURATION } from '../../core/primitives/units.js';
import type { Section } from './check-target.js';
import { CRASH_DRILLS } from './crash-drills.js';
import { CHECK_DEFAULTS } from './defaults.js';
import type { Drill } from './drill.js';
import { HELD_OPEN, NO_DRAIN, OUTCOMES, RESTART, STOP } from './drill.js';
import {
  afterWarmUp,
  BURST,
  busyBurst,
  faultMidBurst,
  formatMs,
  holdDuration,
  idleHold,
  rateFor,
} from './drill-parts.js';
import { PID_1 } from './pid1-drill.js';
import { probeKeysOf } from './protocol-options.js';
import type { ServerTimings } from './server-timings.js';
import type { DrillSpec } from './target.js';
import { STOP_AFTER_REPLY } from './write-drills.js';

/** Longer, since a server may fairly give its streams a few seconds to wind down. */
const STREAM_HOLD_MS = 6000;

export const CONTROL = {
  name: 'control',
  description: 'No fault: load the moment it is ready, and again later.',
  /** `watching` goes on for three seconds, to see whether failures pass. */
  spec: (extended: boolean): DrillSpec => ({
    supervisor: RESTART,
    load: [
      { burst: BURST },
      ...(extended ? [{ requests: 12, interval: '250ms' }] : []),
      { burst: BURST, start: 'settled', after: '100ms' },
    ],
    varies: extended ? OUTCOMES : undefined,
  }),
};

function streamSpec(timings: ServerTimings, stream: string, path: string | undefined, messages?: Section): DrillSpec {
  const heldFor = holdDuration(timings, STREAM_HOLD_MS);
  return {
    load: [
      afterWarmUp(timings, {
        burst: 1,
        stream,
        path,
        messages,
        release: heldFor,
        timeout: formatMs(amountOf(heldFor, DURATION) + 5000),
      }),
    ],
    faults: [{ ...STOP, when: { responding: 1 }, after: messages ? '1s' : '100ms', needsInFlight: true }],
  };
}

function steadySpec(timings: ServerTimings, more: Section = {}): DrillSpec {
  const signalMs = Math.max(200, Math.min(timings.workMs, 1000));
  // Below what the control showed that it can take, so that any queue is its own.
  const rate = rateFor(BURST - 1, timings.burstMs);
  return {
    load: [
      afterWarmUp(timings, { rate, duration: formatMs(signalMs + Math.min(timings.stopMs + 100, 2000)), ...more }),
    ],
    faults: [{ ...STOP, when: { at: formatMs(signalMs) } }],
    varies: OUTCOMES,
  };
}

/** In the order in which they run. */
export const DRILLS: readonly Drill[] = [
  {
    name: 'plain',
    description: 'The stop signal, with six requests under way on fresh connections.',
    skipAfter: [],
    needsWork: true,
    spec: (timings) => ({ load: [busyBurst(timings)], faults: [faultMidBurst(timings, STOP)] }),
  },
  {
    name: 'keep-alive-held',
    description: 'The same on kept-alive connections, which the client then leaves open, as a proxy would.',
    skipAfter: NO_DRAIN,
    needsWork: true,
    spec: (timings) => ({
      load: [busyBurst(timings, { connections: 'keep-alive', release: idleHold(timings) })],
      faults: [faultMidBurst(timings, STOP)],
    }),
  },
  {
    name: 'keep-alive-idle',
    description: 'The stop signal, with kept-alive connections that are already idle.',
    skipAfter: [...NO_DRAIN, 'idle-connection-blocks-exit'],
    spec: (timings) => ({
      load: [afterWarmUp(timings, { burst: 2, connections: 'keep-alive', release: idleHold(timings) })],
      faults: [{ ...STOP, when: { answered: 2 } }],
    }),
  },
  {
    name: 'keep-alive-reused',
    description: 'Connections that are kept alive get further requests during the drain.',
    skipAfter: NO_DRAIN,
    needsWork: true,
    // In HTTP/2 a request need not wait for the one before it.
    spec: (timings, { protocol }) =>
      isHttp2(protocol)
        ? steadySpec(timings, { connections: 'keep-alive', release: '0ms' })
        : {
            load: [busyBurst(timings, { connections: 'keep-alive', followUp: true, release: '0ms' })],
            faults: [faultMidBurst(timings, STOP)],
            varies: ['sent', ...OUTCOMES],
          },
  },
  {
    name: 'second-signal',
    description: 'The stop signal twice, the second during the drain.',
    skipAfter: NO_DRAIN,
    needsWork: true,
    spec: (timings, { stopSignal: signal, graceMs = 0 }) => ({
      // On a busy machine, the second signal may come a second after the first.
      load: [
        busyBurst(
          timings,
          timings.byEvents && timings.aim === 'half-sent' && graceMs >= 5000 ? { holdBack: '2s' } : {},
        ),
      ],
      faults: [
        faultMidBurst(timings, STOP),
        {
          do: 'signal',
          signal,
          when: { signalled: 1 },
          after: formatMs(timings.aim !== 'at-work' ? 40 : Math.min(40, timings.workMs / 8)),
          needsInFlight: true,
        },
      ],
    }),
  },
  {
    name: 'steady-load',
    description: 'New connections keep coming across the signal.',
    skipAfter: NO_DRAIN,
    spec: (timings) => steadySpec(timings),
  },
  {
    name: 'slow-reader',
    description: 'The stop signal, while clients are slow to read their responses.',
    skipAfter: NO_DRAIN,
    spec: (timings) => ({
      load: [afterWarmUp(timings, { burst: BURST, readAfter: formatMs(500 + timings.burstMs - timings.workMs) })],
      faults: [
        { ...STOP, when: { responding: 1 }, after: formatMs(30 + Math.min(timings.burstMs - timings.workMs, 200)) },
      ],
      varies: OUTCOMES,
    }),
  },
  {
    name: 'stream',
    description: 'The stop signal, with an event stream open.',
    option: { key: 'stream', usage: '--stream PATH', tries: 'an open event stream' },
    skipAfter: HELD_OPEN,
    spec: (timings, { stream }) => streamSpec(timings, 'http', stream),
  },
  {
    name: 'upgrade',
    description: 'The stop signal, with a WebSocket open.',
    option: { key: 'upgrade', usage: '--upgrade PATH', tries: 'an open WebSocket' },
    skipAfter: HELD_OPEN,
    unfitFor: ({ protocol }) =>
      isHttp2(protocol)
        ? `a WebSocket needs HTTP/1.1: check again with --protocol ${protocol === 'h2' ? 'https' : 'http'}`
        : undefined,
    spec: (timings, { upgrade, message, reply }) =>
      streamSpec(
        timings,
        'websocket',
        upgrade,
        mapDefined(message, (text) => ({ text, reply })),
      ),
  },
  {
    name: 'routing-lag',
    description: 'New connections go on arriving after the signal, until a balancer has noticed.',
    option: { key: 'routingLag', usage: '--routing-lag DURATION', tries: 'late traffic from a balancer' },
    skipAfter: HELD_OPEN,
    spec: (timings, { routingLag }) => ({
      supervisor: { routingLag },
      load: [
        afterWarmUp(timings, { burst: 1 }),
        { rate: rateFor(BURST - 1, Math.max(timings.burstMs, 250)), duration: routingLag, start: 'signalled' },
      ],
      faults: [{ ...STOP, when: { answered: 1 } }],
      varies: OUTCOMES,
    }),
  },
  {
    name: 'silent-connection',
    description: 'The stop signal, with connections that have never sent a byte, as after a preconnect.',
    skipAfter: [...HELD_OPEN, 'idle-connection-blocks-exit'],
    shows: ['idle-connection-blocks-exit'],
    spec: (timings) => ({
      // The request comes first, since a server that takes one connection at a time waits for a silent one.
      load: [
        afterWarmUp(timings, { burst: 1 }),
        { burst: 2, connections: 'silent', start: 'settled', release: idleHold(timings) },
      ],
      faults: [{ ...STOP, when: { answered: 1 }, after: '150ms' }],
    }),
  },
  {
    name: 'client-abort',
    description:
      'Clients hang up while their requests are worked on, and in the middle of a body; then the stop signal.',
    skipAfter: HELD_OPEN,
    shows: ['abort-crashes', 'abort-blocks-exit'],
    spec: ({ workMs, stopMs, ...timings }, { method, body, base }) => ({
      load: [
        afterWarmUp(timings, { burst: 2, hangUp: formatMs(Math.min(workMs / 3, 1000)) }),
        {
          burst: 2,
          start: 'settled',
          method: ['GET', 'HEAD'].includes(method.toUpperCase()) ? 'POST' : method,
          body: body || (base?.request.json === undefined ? '{}' : undefined),
          holdBack: '5s',
          hangUp: '50ms',
        },
        // By then the abandoned work has tried to write its responses.
        { burst: 1, start: 'settled', after: formatMs(workMs + 100) },
      ],
      faults: [{ ...STOP, when: { answered: 1 }, patience: formatMs(Math.max(5000, 2 * stopMs)) }],
    }),
  },
  {
    name: 'reload',
    description: 'The reload signal, under steady load.',
    option: { key: 'reload', usage: '--reload SIGNAL', tries: 'a reload' },
    skipAfter: [],
    shows: ['reload-loses-requests', 'reload-ignored'],
    spec: (timings, { reload }) => {
      const reloadMs = 1500 + 2 * timings.startMs + timings.burstMs;
      return {
        load: [afterWarmUp(timings, { rate: rateFor(BURST - 1, timings.burstMs), duration: formatMs(300 + reloadMs) })],
        faults: [
          { do: 'reload', signal: reload, when: { at: '300ms' }, within: formatMs(Math.max(5000, 2 * reloadMs)) },
        ],
        varies: OUTCOMES,
      };
    },
  },
  {
    name: 'restart',
    description: 'After traffic, a stop and a new start on the same port.',
    skipAfter: ['signal-not-forwarded', 'port-not-reusable'],
    shows: ['port-not-reusable'],
    spec: (timings) => ({
      supervisor: RESTART,
      grace: timings.neverExits ? '300ms' : undefined,
      load: [afterWarmUp(timings, { burst: BURST }), afterWarmUp(timings, { burst: 1, start: 'restarted' })],
      faults: [{ do: 'replace', when: { answered: BURST } }],
    }),
  },
  {
    name: 'liveness',
    description: 'A liveness probe, with a timeout of one second, while six clients keep it busy.',
    option: { key: 'liveness', usage: '--liveness', tries: 'liveness probes under load' },
    skipAfter: [],
    spec: (timings, target) => ({
      supervisor: {
        liveness: {
          ...probeKeysOf(target.liveness === true ? (target.ready ?? CHECK_DEFAULTS.ready) : target.liveness, target),
          interval: '250ms',
          timeout: '1s',
          failures: 3,
          begins: 'ready',
        },
      },
      grace: '1s',
      load: [
        afterWarmUp(timings, {
          rate: rateFor(BURST, timings.workMs),
          duration: formatMs(Math.max(1500, 3 * timings.workMs)),
        }),
      ],
      varies: OUTCOMES,
    }),
  },
  STOP_AFTER_REPLY,
  // These give the server no chance to clean up, so what they leave behind must not spoil the drills above.
  ...CRASH_DRILLS,
  // A pid file that says 1 looks alive to every later start.
  PID_1,
];
