import { range } from 'd3-array';
import { type EventOf, HISTORY_VERSION, type HistoryEvent } from '../harness/core/history/events.js';
import { History } from '../harness/core/history/history.js';

type ServiceEvent = EventOf<'service'>['event'];

const ofService = (event: ServiceEvent): HistoryEvent => ({ type: 'service', atMs: event.atMs, service: 'db', event });

const starts = (atMs: number, generation: number): ServiceEvent[] => [
  { type: 'spawned', atMs, generation, pid: generation },
  { type: 'listening', atMs, generation },
  { type: 'ready', atMs, generation },
];

const request = (id: number, atMs: number): HistoryEvent => ({ type: 'sent', atMs, id, phase: 0, plannedMs: atMs });

/** Each second the service is killed and then stalled. Of two requests in the stall, one is rejected and one times out. */
function second(count: number): HistoryEvent[] {
  const [atMs, generation, id] = [1000 * count, count, 3 * count];
  return [
    { type: 'fault-fired', atMs, fault: 0, do: 'kill', service: 'db' },
    ofService({
      type: 'signalled',
      atMs,
      generation,
      signal: 'SIGKILL',
      target: 'main',
      reason: 'kill',
      pids: [count],
    }),
    ofService({ type: 'exited', atMs, generation, code: null, signal: 'SIGKILL' }),
    ...starts(atMs + 100, generation + 1).map(ofService),
    request(id - 2, atMs + 200),
    { type: 'answered', atMs: atMs + 210, id: id - 2, writtenMs: atMs + 200, status: 200 },
    { type: 'stall-began', atMs: atMs + 300, service: 'db', forMs: 500 },
    request(id - 1, atMs + 400),
    request(id, atMs + 400),
    { type: 'rejected', atMs: atMs + 480, id: id - 1, writtenMs: atMs + 400, status: 503 },
    { type: 'dropped', atMs: atMs + 500, id, writtenMs: atMs + 400, cause: 'timeout' },
  ];
}

/** A made-up history, since a service cannot be simulated. */
export function outages(seconds: number): History {
  const events: HistoryEvent[] = [
    { type: 'began', atMs: 0, version: HISTORY_VERSION, world: 'real' },
    ...starts(0, 1).map(ofService),
    ...starts(0, 1),
    { type: 'phase-began', atMs: 0, phase: 0 },
    ...range(1, seconds + 1).flatMap(second),
    { type: 'ended', atMs: 1000 * (seconds + 1), reason: 'complete' },
  ];
  const history = new History();
  for (const event of events) history.add(event);
  return history;
}
