import { mapDefined, ms } from '../primitives/amounts.js';
import { type KeyPath, valueAt } from '../primitives/key-path.js';
import { amountOf, RATE } from '../primitives/units.js';
import type { SupervisedPlan } from '../supervisor/plan.js';
import type { RequestPlan } from '../world/spec.js';
import { type PhaseSettings, START_EVENTS } from './schema.js';

/** The key path of a phase. A single phase may be written without a list. */
export function phasePath(settings: object, index: number): KeyPath {
  return Array.isArray(valueAt(settings, ['load'])) ? ['load', index] : ['load'];
}

/** Every load shape as a request count and an interval. A burst has an interval of 0. */
export interface Phase {
  readonly requests: number;
  readonly intervalMs: number;
  readonly start: PhaseStart;
  readonly request: RequestPlan;
  readonly followUp: boolean;
  readonly retries: number;
  readonly retryAfterMs: number;
  readonly releaseMs?: number;
  readonly timeoutMs: number;
  readonly okStatus: readonly { readonly min: number; readonly max: number }[];
}

/** A phase begins `afterMs` after the event, but never before the previous phase's schedule has ended. */
export interface PhaseStart {
  readonly on: 'launch' | 'previous' | 'ready' | 'settled' | 'signalled' | 'restarted';
  readonly afterMs: number;
}

const SWITCHING_PROTOCOLS = 101;

export function phasePlan(settings: PhaseSettings, index: number): Phase {
  const { start, method, path, headers = {}, body, connections, timeout, okStatus, stream } = settings;
  const accepted = stream === 'websocket' ? [SWITCHING_PROTOCOLS] : [okStatus].flat();
  return {
    ...schedule(settings),
    start: phaseStart(start ?? (index === 0 ? 'ready' : undefined), ms(settings.after)),
    request: {
      method,
      path,
      headers,
      body,
      connections,
      stream,
      holdBackMs: mapDefined(settings.holdBack, ms),
      hangUpMs: mapDefined(settings.hangUp, ms),
      readAfterMs: mapDefined(settings.readAfter, ms),
    },
    followUp: settings.followUp,
    retries: settings.retries,
    retryAfterMs: ms(settings.retryAfter),
    releaseMs: mapDefined(settings.release, ms),
    timeoutMs: ms(timeout),
    okStatus: accepted.map((status) => (typeof status === 'number' ? { min: status, max: status } : status)),
  };
}

function schedule(settings: PhaseSettings): Pick<Phase, 'requests' | 'intervalMs'> {
  const { burst = 0, requests, interval, rate, duration } = settings;
  if (requests !== undefined && interval !== undefined) return { requests, intervalMs: ms(interval) };
  if (rate === undefined || duration === undefined) return { requests: burst, intervalMs: 0 };
  const perHour = amountOf(rate, RATE);
  return { requests: Math.ceil((ms(duration) * perHour) / ms('1h')), intervalMs: ms('1h') / perHour };
}

function phaseStart(start: string | undefined, afterMs: number): PhaseStart {
  if (start === undefined) return { on: 'previous', afterMs };
  const event = START_EVENTS.find((each) => each === start);
  return event ? { on: event, afterMs } : { on: 'launch', afterMs: ms(start) + afterMs };
}

export interface LoadPlan extends SupervisedPlan {
  readonly load: readonly Phase[];
}
