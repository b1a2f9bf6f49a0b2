import { amountOf, DURATION } from '../experiment/units.js';
import type { FindingCode } from '../judge/diagnose.js';
import { BURST, first, midWork, ms, rateFor, release, work } from './moves.js';
import type { Pace } from './pace.js';
import type { Script, Subject } from './subject.js';

export interface Drill {
  readonly name: string;
  readonly description: string;
  /** For a drill that is not in the default set: the option that adds it. */
  readonly option?: { readonly key: keyof Subject; readonly usage: string; readonly tries: string };
  /** Findings of earlier drills after which this one could only show their symptoms. */
  readonly ruinedBy: readonly FindingCode[];
  /** It is about requests that are under way, and can hold them open if the route is too fast. */
  readonly needsWork?: true;
  script(pace: Pace, subject: Subject): Script;
}

const NO_DRAIN: readonly FindingCode[] = [
  'in-flight-lost',
  'response-truncated',
  'signal-not-forwarded',
  'grace-too-short',
  'never-exits',
];
const HELD_OPEN: readonly FindingCode[] = ['signal-not-forwarded', 'never-exits'];
const OUTCOMES = ['answered', 'rejected', 'dropped'];
const STOP = { do: 'stop' };
/** A limit, so that a start which cannot succeed ends the drill. */
const RESTART = { restart: { when: 'always', limit: 2 } };

const IDLE_HOLD_MS = 3000;
/** Longer, since a server may fairly give its streams a few seconds to wind down. */
const STREAM_HOLD_MS = 6000;

export const CONTROL = {
  name: 'control',
  description: 'No fault: load the moment it is ready, and again later.',
  /** `watching` goes on for three seconds, to see whether failures pass. */
  script: (watching: boolean): Script => ({
    supervisor: RESTART,
    load: [
      { burst: BURST },
      ...(watching ? [{ requests: 12, interval: '250ms' }] : []),
      { burst: BURST, start: 'settled', after: '100ms' },
    ],
    varies: watching ? OUTCOMES : undefined,
  }),
};

function streamScript(pace: Pace, stream: string, path: string | undefined): Script {
  const heldFor = release(pace, STREAM_HOLD_MS);
  return {
    load: [first(pace, { burst: 1, stream, path, release: heldFor, timeout: ms(amountOf(heldFor, DURATION) + 5000) })],
    faults: [{ ...STOP, when: { responding: 1 }, after: '100ms', needsInFlight: true }],
  };
}

/** In the order in which they run. */
export const DRILLS: readonly Drill[] = [
  {
    name: 'plain',
    description: 'The stop signal, with six requests under way on fresh connections.',
    ruinedBy: [],
    needsWork: true,
    script: (pace) => ({ load: [work(pace)], faults: [midWork(pace, { ...STOP, patience: '5s' })] }),
  },
  {
    name: 'keep-alive-held',
    description: 'The same on kept-alive connections, which the client then leaves open, as a proxy would.',
    ruinedBy: NO_DRAIN,
    needsWork: true,
    script: (pace) => ({
      load: [work(pace, { connections: 'keep-alive', release: release(pace, IDLE_HOLD_MS) })],
      faults: [midWork(pace, STOP)],
    }),
  },
  {
    name: 'keep-alive-idle',
    description: 'The stop signal, with kept-alive connections that are already idle.',
    ruinedBy: [...NO_DRAIN, 'idle-connection-blocks-exit'],
    script: (pace) => ({
      load: [first(pace, { burst: 2, connections: 'keep-alive', release: release(pace, IDLE_HOLD_MS) })],
      faults: [{ ...STOP, when: { answered: 2 } }],
    }),
  },
  {
    name: 'keep-alive-reused',
    description: 'Each connection that is kept alive during the drain gets another request at once.',
    ruinedBy: NO_DRAIN,
    needsWork: true,
    script: (pace) => ({
      load: [work(pace, { connections: 'keep-alive', followUp: true, release: '0ms' })],
      faults: [midWork(pace, STOP)],
      varies: ['sent', ...OUTCOMES],
    }),
  },
  {
    name: 'second-signal',
    description: 'The stop signal twice, the second during the drain.',
    ruinedBy: NO_DRAIN,
    needsWork: true,
    script: (pace, { stopSignal: signal }) => ({
      load: [work(pace)],
      faults: [
        midWork(pace, STOP),
        {
          do: 'signal',
          signal,
          when: { signalled: 1 },
          after: ms(pace.holding ? 40 : Math.min(40, pace.workMs / 8)),
          needsInFlight: true,
        },
      ],
    }),
  },
  {
    name: 'steady-load',
    description: 'New connections keep coming across the signal.',
    ruinedBy: NO_DRAIN,
    script: (pace) => {
      const signalMs = Math.max(200, Math.min(pace.workMs, 1000));
      // Below what the control showed that it can take, so that any queue is its own.
      const rate = rateFor(BURST - 1, pace.burstMs);
      return {
        load: [first(pace, { rate, duration: ms(signalMs + Math.min(pace.stopMs + 100, 2000)) })],
        faults: [{ ...STOP, when: { at: ms(signalMs) } }],
        varies: OUTCOMES,
      };
    },
  },
  {
    name: 'slow-reader',
    description: 'The stop signal, while clients are slow to read their responses.',
    ruinedBy: NO_DRAIN,
    script: (pace) => ({
      load: [first(pace, { burst: BURST, readAfter: ms(500 + pace.burstMs - pace.workMs) })],
      faults: [{ ...STOP, when: { responding: 1 }, after: ms(30 + Math.min(pace.burstMs - pace.workMs, 200)) }],
      varies: OUTCOMES,
    }),
  },
  {
    name: 'stream',
    description: 'The stop signal, with an event stream open.',
    option: { key: 'stream', usage: '--stream PATH', tries: 'an open event stream' },
    ruinedBy: HELD_OPEN,
    script: (pace, { stream }) => streamScript(pace, 'http', stream),
  },
  {
    name: 'upgrade',
    description: 'The stop signal, with a WebSocket open.',
    option: { key: 'upgrade', usage: '--upgrade PATH', tries: 'an open WebSocket' },
    ruinedBy: HELD_OPEN,
    script: (pace, { upgrade }) => streamScript(pace, 'websocket', upgrade),
  },
  {
    name: 'routing-lag',
    description: 'New connections go on arriving after the signal, until a balancer has noticed.',
    option: { key: 'routingLag', usage: '--routing-lag DURATION', tries: 'late traffic from a balancer' },
    ruinedBy: HELD_OPEN,
    script: (pace, { routingLag }) => ({
      supervisor: { routingLag },
      load: [
        first(pace, { burst: 1 }),
        { rate: rateFor(BURST - 1, Math.max(pace.burstMs, 250)), duration: routingLag, start: 'signalled' },
      ],
      faults: [{ ...STOP, when: { answered: 1 } }],
      varies: OUTCOMES,
    }),
  },
  {
    name: 'restart',
    description: 'After traffic, a stop and a new start on the same port.',
    ruinedBy: ['signal-not-forwarded', 'port-not-reusable'],
    script: (pace) => ({
      supervisor: RESTART,
      grace: pace.hasToBeKilled ? '300ms' : undefined,
      load: [first(pace, { burst: BURST }), first(pace, { burst: 1, start: 'restarted' })],
      faults: [{ do: 'replace', when: { answered: BURST } }],
    }),
  },
  {
    name: 'crash',
    description: 'SIGKILL for the whole tree, and the time until it is ready again.',
    ruinedBy: ['port-not-reusable'],
    script: (pace) => ({
      supervisor: RESTART,
      load: [work(pace), first(pace, { burst: 1, start: 'restarted' })],
      faults: [{ do: 'kill', target: 'tree', when: { inFlight: BURST }, after: '20ms' }],
      varies: OUTCOMES,
    }),
  },
  {
    name: 'liveness',
    description: 'A liveness probe, with a timeout of one second, while six clients keep it busy.',
    option: { key: 'liveness', usage: '--liveness', tries: 'liveness probes under load' },
    ruinedBy: [],
    script: (pace, { liveness, ready = '/health' }) => ({
      supervisor: {
        liveness: { http: liveness === true ? ready : liveness, interval: '250ms', timeout: '1s', failures: 3 },
      },
      grace: '1s',
      load: [first(pace, { rate: rateFor(BURST, pace.workMs), duration: ms(Math.max(1500, 3 * pace.workMs)) })],
      varies: OUTCOMES,
    }),
  },
  {
    name: 'retry',
    description: 'A crash just after work is committed; then every request is sent again with its Idempotency-Key.',
    option: { key: 'effects', usage: '--effects', tries: 'a retry after a crash' },
    ruinedBy: ['port-not-reusable'],
    script: (pace) => {
      const keyed = { burst: BURST, headers: { 'Idempotency-Key': 'exitdrill-{n}' } };
      return {
        supervisor: RESTART,
        effects: true,
        load: [first(pace, keyed), first(pace, { ...keyed, start: 'restarted' })],
        faults: [{ do: 'kill', target: 'tree', when: { done: 1 }, after: '10ms', needsInFlight: true }],
        varies: OUTCOMES,
      };
    },
  },
];
