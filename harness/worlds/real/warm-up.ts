import { HISTORY_VERSION, isHttp2, type ProtocolName } from '../../core/history/events.js';
import { History } from '../../core/history/history.js';
import { Journal } from '../../core/history/journal.js';
import { withLogCap } from '../../core/history/log-cap.js';
import { withMask } from '../../core/history/masked-sink.js';
import type { Clock } from '../../core/world/clock.js';
import type { Transport } from '../../core/world/protocol.js';
import { recordNow } from '../../core/world/record-now.js';
import type { PhaseUse } from '../../core/world/spec.js';
import { NO_MASKS } from '../../core/world/world.js';
import { rejectionReaders } from '../../engine/load/excerpt.js';
import { isFlow } from '../../engine/load/flows/plan.js';
import { flowSender } from '../../engine/load/flows/send-flows.js';
import { pace } from '../../engine/load/pacer.js';
import { type Phase, phasePlan } from '../../engine/load/plan.js';
import { requestSource } from '../../engine/load/request-source.js';
import { RequestTracker } from '../../engine/load/request-tracker.js';
import { phase as phaseSchema } from '../../engine/load/schema.js';
import { Session } from '../../engine/load/session.js';
import { guardedObserver } from './guarded-observer.js';
import { withWarmUpServer } from './warm-up-server.js';

const BATCH = 32;
/** In batches. Enough to fill a page of the history's table of requests. */
const LONG_ROUND = 130;
/** Has each kind of request, since V8 discards code that meets a case which it has not seen. */
const MIX = {
  plain: { weight: 2 },
  numbered: { path: '/?page={n}' },
  write: { method: 'POST', json: { ref: '{id}' } },
};
const FLOW = [
  { path: '/', method: 'POST', keep: { name: 'body' } },
  { path: '/{name}', json: { ref: '{id}' }, method: 'POST' },
  { path: '/{name}', keep: { record: 'body' }, write: 'record' },
];

/**
 * Runs the whole request path, from pacer to history, against an in-process server, because code that V8 has not yet
 * optimised sends late. Fast load gets several rounds on new objects, since V8 discards code that was specialised to
 * the first objects.
 */
export async function warmUp(load: readonly PhaseUse[], protocol: ProtocolName, hasFlows = false): Promise<void> {
  if (load.length === 0) return;
  const fast = load.find(({ requests, intervalMs, clients }) => !clients && requests >= 1000 && intervalMs <= 1);
  const { connections } = (fast ?? load[0])?.request ?? {};
  // Built by `phasePlan`, so that V8 sees the same object shape as in the run.
  const phaseWith = (shape?: object): Phase =>
    phasePlan(
      phaseSchema.parse({ requests: fast ? BATCH : 4, interval: '0.01ms', timeout: '1s', connections, ...shape }),
      0,
    );
  const phases = [phaseWith(hasFlows ? { flow: FLOW } : {}), phaseWith({ mix: MIX })] as const;
  const batches = !fast ? [2] : connections === 'fresh' ? [2, 10, 40] : [2, 10, ...Array<number>(6).fill(LONG_ROUND)];
  for (const [index, count] of batches.entries())
    await withWarmUpServer(isHttp2(protocol) ? 'h2c' : 'http', (clock, transport) =>
      round(clock, transport, phases[index % 2 ? 1 : 0], count),
    );
}

async function round(clock: Clock, transport: Transport, phase: Phase, batches: number): Promise<void> {
  const history = new History();
  const store = withMask((event) => history.add(event), String, { logsIn: false, hasFlows: false });
  const journal = new Journal(withLogCap(store));
  const guarded: Transport = {
    send: (request, observer, id) => transport.send(request, guardedObserver(journal, observer), id),
    closeIdle: () => transport.closeIdle(),
  };
  const world = { clock, journal, transport: guarded, masks: NO_MASKS };
  const tracker = new RequestTracker(world);
  const session = new Session({ runId: '0'.repeat(32), variable: String });
  const context = { world, tracker, session, plan: { phasePaths: [] }, refuse: () => {} };
  const nextRequest = requestSource(phase, 0, session, rejectionReaders(world));
  const begin = isFlow(phase)
    ? flowSender(context, rejectionReaders(world))(phase, 0)
    : (plannedMs: number, ordinal: number) => tracker.send(nextRequest(ordinal), plannedMs);
  journal.record({ type: 'began', atMs: 0, version: HISTORY_VERSION, world: 'real' });
  recordNow(world, 'spawned', { generation: 1, pid: process.pid });
  recordNow(world, 'listening', { generation: 1 });
  recordNow(world, 'ready', { generation: 1 });
  // As in a run, cancelled timeouts pile up behind an earlier timer.
  clock.after(phase.timeoutMs / 2, () => {});
  for (let batch = 0; batch < batches; batch++) {
    recordNow(world, 'phase-began', { phase: 0 });
    recordNow(world, 'lagged', { lateMs: 0.5 });
    await new Promise<void>((settled) =>
      pace(clock, phase, clock.nowMs(), begin, () => tracker.when(() => tracker.open === 0, settled)),
    );
  }
}
