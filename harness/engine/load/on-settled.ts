import type { EventOf } from '../../core/history/events.js';
import { OUTCOMES, type Outcome } from '../../core/history/request-table.js';
import type { Route } from './route.js';
import type { RunContext } from './run-context.js';

/** Calls `listener` as each request of the load ends. */
export function onSettled(
  { world: { journal }, plan }: RunContext,
  listener: (end: EventOf<Outcome>, sent: EventOf<'sent'>, route: Route) => void,
): void {
  const open: Record<number, EventOf<'sent'>> = Object.create(null);
  journal.on('sent', (sent) => {
    open[sent.id] = sent;
  });
  for (const type of OUTCOMES)
    journal.on(type, (end) => {
      const sent = open[end.id];
      const route = sent && plan.load[sent.phase]?.routes.find(({ name }) => name === sent.route);
      delete open[end.id];
      if (route) listener(end, sent, route);
    });
}
