import { mapDefined, ms } from '../../core/primitives/amounts.js';
import { type KeyPath, valueAt } from '../../core/primitives/key-path.js';
import { amountOf, RATE } from '../../core/primitives/units.js';
import type { RequestPlan } from '../../core/world/spec.js';
import type { ServicesPlan } from '../services/plan.js';
import type { SupervisedPlan } from '../supervisor/plan.js';
import { stepRoutes } from './flows/plan.js';
import type { LoginStep } from './login/schema.js';
import type { MessagesPlan } from './messages.js';
import type { RequestSettings } from './request-schema.js';
import { mergedHeaders, onlyReads, type Route, routeOf } from './route.js';
import { type PhaseSettings, type RouteSettings, START_EVENTS } from './schema.js';

/** The key path of a phase. A single phase may be written without a list. */
export function phasePath(settings: object, index: number): KeyPath {
  return Array.isArray(valueAt(settings, ['load'])) ? ['load', index] : ['load'];
}

/** Every load shape as a count, of requests or of flows, and an interval. A burst has an interval of 0. */
export interface Phase {
  readonly requests: number;
  readonly intervalMs: number;
  /** The phase goes on past its `requests`, until the deploys are over or the worker has recovered. */
  readonly until?: PhaseSettings['until'];
  /** One request or flow at a time. */
  readonly sequential: boolean;
  /** The worker sets the pace. `requests` is then the most that are sent, and the schedule the longest that they take. */
  readonly clients?: ClientsPlan;
  readonly start: PhaseStart;
  readonly overlaps: boolean;
  readonly warmUpMs?: number;
  /** From the phase's own keys. All its routes are sent in this way. */
  readonly request: RequestPlan;
  /** One, unless the phase has a mix or a flow. */
  readonly routes: readonly Route[];
  /** Only the last step of the flow is load. */
  readonly lastStepOnly?: boolean;
  readonly followUp: boolean;
  readonly retries: number;
  readonly retryAfterMs: number;
  readonly messages?: MessagesPlan;
  readonly releaseMs?: number;
  /** Requests that are held back are completed this long after so many signals. */
  readonly completion?: { readonly signals: number; readonly afterMs: number };
  readonly timeoutMs: number;
}

export const phaseOf = (phases: readonly Phase[], route: Route): Phase | undefined =>
  phases.find(({ routes }) => routes.includes(route));

export interface ClientsPlan {
  readonly most: number;
  readonly durationMs: number;
  readonly whileMemoryGrowsMs?: number;
}

/** A phase begins `afterMs` after the event, but not before the earlier schedules have ended, unless it overlaps. */
export interface PhaseStart {
  readonly on: 'launch' | 'previous' | 'ready' | 'settled' | 'signalled' | 'restarted';
  readonly afterMs: number;
}

const SWITCHING_PROTOCOLS = 101;
const MOST_REQUESTS_OF_CLIENTS = 1_000_000;

export function phasePlan(settings: PhaseSettings, index: number, all: readonly PhaseSettings[] = [settings]): Phase {
  const { start, connections, timeout, stream, mix, flow, holdBack, holdUntilSignal } = settings;
  const sending = {
    connections,
    stream,
    holdBackMs: mapDefined(holdUntilSignal ? timeout : holdBack, ms),
    hangUpMs: mapDefined(settings.hangUp, ms),
    readAfterMs: mapDefined(settings.readAfter, ms),
  };
  const routeWith = (own?: OwnRequest): Route => {
    const request = requestOf(settings, own);
    return routeOf(request, stream === 'websocket' ? SWITCHING_PROTOCOLS : request.okStatus, sending);
  };
  const plain = routeWith();
  const ofMix = mix && Object.entries(mix).map(([name, own]) => ({ ...routeWith(own), name, weight: own.weight }));
  const ofFlow =
    flow &&
    stepRoutes(
      flow,
      all.flatMap((each) => (each.flow ? [each.flow] : [])),
      routeWith,
    );
  return {
    ...schedule(settings),
    start: phaseStart(start ?? (index === 0 ? 'ready' : undefined), ms(settings.after)),
    until: settings.until,
    sequential: settings.sequential ?? false,
    overlaps: settings.overlap ?? false,
    warmUpMs: mapDefined(settings.warmUp, ms),
    request: plain.request,
    routes: ofFlow ?? ofMix ?? [plain],
    lastStepOnly: settings.lastStepOnly,
    followUp: settings.followUp,
    retries: settings.retries,
    retryAfterMs: ms(settings.retryAfter),
    messages: mapDefined(settings.messages, ({ text, interval, reply = '' }) => ({
      text,
      intervalMs: ms(interval),
      reply,
    })),
    releaseMs: mapDefined(settings.release, ms),
    completion: holdUntilSignal && holdBack ? { signals: holdUntilSignal, afterMs: ms(holdBack) } : undefined,
    timeoutMs: ms(timeout),
  };
}

type OwnRequest = Omit<RouteSettings, 'weight'>;

/** A route of a mix or a flow takes what it does not say from its phase, except that a GET takes no body. */
export function requestOf(phase: PhaseSettings, own?: OwnRequest): RequestSettings & Pick<PhaseSettings, 'okStatus'> {
  const { okStatus = phase.okStatus, path = phase.path, method = phase.method } = own ?? {};
  const { body, json } =
    own && (own.body !== undefined || own.json !== undefined || onlyReads(own.method)) ? own : phase;
  return {
    path,
    method,
    headers: own?.headers ? mergedHeaders(phase.headers, own.headers) : phase.headers,
    body,
    json,
    okStatus,
  };
}

function schedule(settings: PhaseSettings): Pick<Phase, 'requests' | 'intervalMs' | 'clients'> {
  const { burst = 0, requests, interval, rate, until, duration = until && '1s' } = settings;
  if (settings.clients !== undefined && duration !== undefined) {
    const [durationMs, whileMemoryGrowsMs] = [ms(duration), mapDefined(settings.whileMemoryGrows, ms)];
    const most = requests ?? MOST_REQUESTS_OF_CLIENTS;
    return {
      requests: most,
      intervalMs: Math.max(durationMs, whileMemoryGrowsMs ?? 0) / most,
      clients: { most: settings.clients, durationMs, whileMemoryGrowsMs },
    };
  }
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

export interface LoadPlan extends SupervisedPlan, ServicesPlan {
  readonly load: readonly Phase[];
  /** How many the faults make, and the longest time that the experiment sets before one. */
  readonly deploys: { readonly count: number; readonly longestWaitMs: number };
  /** The same, of the faults on services. */
  readonly serviceFaults: LoadPlan['deploys'];
  readonly phasePaths: readonly KeyPath[];
  readonly login: readonly LoginStep[];
}
