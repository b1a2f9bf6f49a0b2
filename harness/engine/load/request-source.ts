import { sum } from 'd3-array';
import type { ExchangeObserver } from '../../core/world/protocol.js';
import type { RejectionReaders } from './excerpt.js';
import type { Phase } from './plan.js';
import type { Route } from './route.js';
import type { Filled, Session } from './session.js';

/** One request of the load, ready to be sent. */
export interface Outgoing extends Filled {
  readonly phase: Phase;
  readonly phaseIndex: number;
  readonly route: Route;
  readonly readerFor: ExchangeObserver['readerFor'];
  /** Another request of the same route, with an id of its own. Absent where every step of a flow is load. */
  readonly another?: () => Outgoing;
  /** The number of its flow. */
  readonly flow?: number;
  /** `isLast`: no retry follows. */
  readonly attemptEnded?: (answered: boolean, isLast: boolean) => void;
}

/** Returns a function that gives a phase's next request. Routes take turns by weight, evenly spread and the same in every run. */
export function requestSource(
  phase: Phase,
  phaseIndex: number,
  session: Session,
  rejections?: RejectionReaders,
): (n: number) => Outgoing {
  const turns = phase.routes.map((route) => {
    const [fill, readerFor] = [session.filler(route), rejections?.(route)];
    const make = (n: number): Outgoing => {
      const { request, write } = fill(n);
      return { request, write, phase, phaseIndex, route, readerFor, another: () => make(n) };
    };
    return { make, weight: route.weight, credit: 0 };
  });
  const total = sum(turns, ({ weight }) => weight);
  return (n) => {
    for (const turn of turns) turn.credit += turn.weight;
    const next = turns.reduce((best, turn) => (turn.credit > best.credit ? turn : best));
    next.credit -= total;
    return next.make(n);
  };
}
