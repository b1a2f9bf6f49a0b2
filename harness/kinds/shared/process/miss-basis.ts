/** What each miss of a supervised worker's run rests on, so that a busy machine is blamed only for what it can cause. */

import { greatest, least } from 'd3-array';
import { PROMPT_EXIT_MS, signalFor, stopSignal } from '../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import type { Outcome, Request } from '../../../core/history/request-table.js';
import { statusName } from '../../../core/history/status.js';
import { mapDefined } from '../../../core/primitives/amounts.js';
import { LazyList } from '../../../core/primitives/lazy-list.js';
import { lowest } from '../../../core/primitives/statistics.js';
import { type FellTo, WHILE_RESTARTING } from '../../../judge/loss-group.js';
import type { Finding, Rule } from '../../../judge/rule.js';
import type { Basis, Margin, Miss } from '../../../judge/waiting.js';
import { limitRanOut, weigh } from '../../../judge/waiting.js';
import type { Evidence } from './evidence.js';
import { exitedByItself } from './fell-to.js';
import type { Loss, Losses } from './losses.js';

/** Statuses with which a server or a proxy reports that it is overloaded, or that something took too long. */
const OF_OVERLOAD = ['408', '429', '502', '503', '504', 'DEADLINE_EXCEEDED', 'RESOURCE_EXHAUSTED', 'UNAVAILABLE'];
/** A server is taken to have no internal timeout shorter than this. */
const SHORTEST_TIMEOUT_MS = 1000;
/** A running worker may cut a connection or two in a race that a busy machine opens, and not this many. */
const LEAST_CUTS = 5;
/** A queue that delays a request has built up over about this many times that delay. */
const QUEUE_BUILDS_OVER = 4;
/** Slowness may explain a missed time or a timeout, and never one of these. */
const NEVER_FROM_SLOWNESS = ['writesLost', 'writesRepeated', 'invariantsBroken', 'duplicated', 'redone', 'memoryKills'];

export function missBasis<Seen extends Evidence>(
  rules: Readonly<Record<string, Rule<Seen>>>,
  findings: readonly Finding[],
  evidence: Seen,
): (miss: Miss) => Basis {
  return (miss) => {
    if ('metric' in miss) return ofMetric(miss, evidence);
    const rule = rules[findings.find(({ inPlaceOf }) => inPlaceOf?.includes(miss.found))?.code ?? miss.found];
    const margin = rule?.margin?.(evidence);
    if (margin || !rule?.timingIndependent) return margin;
    // A finding that counts lost requests may be counting timeouts. Wrong data is never that.
    const lost = new Set(rule.losses?.(evidence).map(({ request }) => request.cause));
    const timeouts = evidence.losses.all.filter(({ request }) => request.cause === 'timeout');
    return lost.has('timeout') && timeouts.first
      ? basisOfLoss(timeouts.find((loss) => !isFirm(loss, evidence.history)) ?? timeouts.first)
      : 'order';
  };
}

/** A kill or a crash loses requests on any machine. */
const TO_AN_EXIT: readonly FellTo[] = [
  'kill',
  'power-loss',
  'tree-kill',
  'memory-kill',
  'crash',
  'down',
  'gave-up',
  ...WHILE_RESTARTING,
];

/** How many of the run's losses a calm machine may not have had at all. */
export const doubtfulLosses = ({ all }: Losses, history: History): number =>
  all.filter(
    (loss) => (loss.request.cause === 'timeout' || !TO_AN_EXIT.includes(loss.fellTo)) && !isFirm(loss, history),
  ).length;

const isFirm = (loss: Loss, history: History): boolean => weigh(basisOfLoss(loss), history).stands;

function basisOfLoss({ request, generation, fellTo, stage }: Loss): Basis {
  const { sentMs, endedMs, status, cause } = request;
  if (fellTo === 'state-lost') return 'order';
  if (cause === 'timeout')
    return fellTo === 'none' || fellTo === 'hang'
      ? limitRanOut(sentMs, endedMs, 'during a request that timed out')
      : undefined;
  if (fellTo === 'grace-kill') return stage === 'read' && generation ? graceRanOut(generation, sentMs) : undefined;
  const wasTaken = fellTo === 'stop' && (stage === 'read' || stage === 'responding');
  if (status !== undefined && (OF_OVERLOAD.includes(statusName(status)) || !(wasTaken || fellTo === 'none')))
    return undefined;
  if (status !== undefined) return beforeOwnTimeout(request, `during a request that got ${statusName(status)}`);
  return wasTaken && endedMs - ((generation && stopSignal(generation)?.atMs) ?? 0) <= PROMPT_EXIT_MS
    ? 'order'
    : undefined;
}

const beforeOwnTimeout = ({ sentMs, endedMs }: Request, during: string): Margin => ({
  fromMs: sentMs,
  toMs: endedMs,
  marginMs: SHORTEST_TIMEOUT_MS,
  during,
  workerOnly: true,
});

/** Waiting counts from `sinceMs`, when the work that the kill cut short began. */
export function graceRanOut(generation: GenerationRecord, sinceMs = Infinity): Margin | undefined {
  const [signal, kill] = [stopSignal(generation), signalFor(generation, 'grace')];
  return (
    signal &&
    kill && { ...limitRanOut(signal.atMs, kill.atMs, 'during the grace'), fromMs: Math.min(sinceMs, signal.atMs) }
  );
}

function ofMetric({ metric, value, limit, varies }: Extract<Miss, { metric: string }>, evidence: Evidence): Basis {
  const { history, losses } = evidence;
  const { generations, requests } = history;
  /** The miss stands if more than `allowed` of these stand. */
  const beyond = (allowed: number, bases: LazyList<Basis>): Basis => {
    const firm = bases.filter((basis) => weigh(basis, history).stands);
    return firm.length > allowed ? firm.first : bases.find((basis) => !weigh(basis, history).stands);
  };
  const crashed = generations.some((generation) => exitedByItself(generation, history));
  const ofLosses = (allowed: number, outcome?: Outcome): Basis => {
    const own = losses.all.filter(({ request }) => request.outcome === (outcome ?? request.outcome));
    // How many requests a crash costs depends on the machine. That it costs some does not, if the worker stays down.
    if (
      allowed === 0 &&
      crashed &&
      own.some(({ fellTo }) => fellTo === 'down' || fellTo === 'gave-up') &&
      !generations.some(({ stopping }) => stopping)
    )
      return 'order';
    const isCut = ({ fellTo, request: { cause } }: Loss): boolean =>
      fellTo === 'none' && (cause === 'closed' || cause === 'reset');
    const keepsCutting = own.filter(isCut).length >= LEAST_CUTS;
    return beyond(
      allowed,
      own.map((loss) =>
        keepsCutting && isCut(loss)
          ? beforeOwnTimeout(loss.request, 'during a request that was cut off')
          : basisOfLoss(loss),
      ),
    );
  };
  const timed = (fromMs: number, toMs: number, during: string): Margin => ({
    fromMs,
    toMs,
    during,
    marginMs: Math.abs(value - limit),
  });
  const over = value > limit;
  if (NEVER_FROM_SLOWNESS.includes(metric)) return over && !varies ? 'order' : undefined;

  switch (metric) {
    case 'dropped':
    case 'rejected':
      return over ? ofLosses(limit, metric) : undefined;
    case 'answered':
      return over ? undefined : ofLosses(requests.length - limit);
    case 'flowsBroken':
      return over ? ofLosses(limit) : undefined;
    case 'flowsCompleted':
      return over ? undefined : ofLosses(Number(evidence.metrics.flows) - limit);
    case 'graceKills':
      return over
        ? beyond(limit, LazyList.of(generations.flatMap((generation) => graceRanOut(generation) ?? [])))
        : undefined;
    case 'restarts':
    case 'gaveUp':
      return limit === 0 && crashed ? 'order' : undefined;
    case 'stopMs': {
      const stops = generations.flatMap(
        (generation) =>
          mapDefined(stopSignal(generation), ({ atMs }) => ({ atMs, exitMs: generation.exit?.atMs ?? atMs })) ?? [],
      );
      const longest = greatest(stops, ({ atMs, exitMs }) => exitMs - atMs);
      const beganMs =
        longest &&
        (lowest(
          requests
            .filter(({ sentMs, endedMs }) => sentMs < longest.atMs && endedMs > longest.atMs)
            .map(({ sentMs }) => sentMs),
        ) ??
          longest.atMs);
      return longest && timed(beganMs ?? 0, longest.exitMs, 'during the stop and its requests');
    }
    case 'latencyP50Ms':
    case 'latencyP99Ms': {
      const typical = least(
        requests.filter(({ outcome }) => outcome === 'answered'),
        ({ plannedMs, endedMs }) => Math.abs(endedMs - plannedMs - value),
      );
      const loadedMs = history.all('phase-began')[0]?.atMs ?? 0;
      return (
        typical &&
        timed(
          Math.max(loadedMs, typical.plannedMs - QUEUE_BUILDS_OVER * value),
          typical.endedMs,
          'during and before such a request',
        )
      );
    }
    default:
      return metric.endsWith('Ms') && metric !== 'restartDelayMs' && metric !== 'sendLagP99Ms'
        ? timed(0, history.endMs, 'during the run')
        : undefined;
  }
}
