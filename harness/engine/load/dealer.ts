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
  /** Another request of the same route, with an id of its own. */
  readonly another: () => Outgoing;
}

/** Returns a function that gives a phase's next request. Routes take turns by weight, evenly spread and the same in every run. */
export function dealer(
  phase: Phase,
  phaseIndex: number,
  session: Session,
  rejections?: RejectionReaders,
): (n: number) => Outgoing {
  const hands = phase.routes.map((route) => {
    const [fill, readerFor] = [session.filler(route), rejections?.(route)];
    const make = (n: number): Outgoing => {
      const { request, write } = fill(n);
      return { request, write, phase, phaseIndex, route, readerFor, another: () => make(n) };
    };
    return { make, weight: route.weight, credit: 0 };
  });
  const total = sum(hands, ({ weight }) => weight);
  return (n) => {
    for (const hand of hands) hand.credit += hand.weight;
    const next = hands.reduce((best, hand) => (hand.credit > best.credit ? hand : best));
    next.credit -= total;
    return next.make(n);
  };
}
