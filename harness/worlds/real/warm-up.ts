import { HISTORY_VERSION, isHttp2, type ProtocolName } from '../../core/history/events.js';
import { History } from '../../core/history/history.js';
import { Journal } from '../../core/history/journal.js';
import { withLogCap } from '../../core/history/log-cap.js';
import type { Clock } from '../../core/world/clock.js';
import type { Transport } from '../../core/world/protocol.js';
import { recordNow } from '../../core/world/record-now.js';
import type { PhaseUse } from '../../core/world/spec.js';
import { NO_MASKS } from '../../core/world/world.js';
import { pace } from '../../engine/load/pacer.js';
import { type Phase, phasePlan } from '../../engine/load/plan.js';
import { requestSource } from '../../engine/load/request-source.js';
import { RequestTracker } from '../../engine/load/request-tracker.js';
import { phase as phaseSchema } from '../../engine/load/schema.js';
import { Session } from '../../engine/load/session.js';
import { withWarmUpServer } from './warm-up-server.js';

const BATCH = 32;

/**
 * Runs the whole request path, from pacer to history, against an in-process server, because code that V8 has not yet
 * optimised sends late. Fast load gets several rounds on new objects, since V8 discards code that was specialised to
 * the first objects.
 */
export async function warmUp(load: readonly PhaseUse[], protocol: ProtocolName): Promise<void> {
  if (load.length === 0) return;
  const fast = load.find(({ requests, intervalMs, clients }) => !clients && requests >= 1000 && intervalMs <= 1);
  const { connections } = (fast ?? load[0])?.request ?? {};
  // Built by `phasePlan`, so that V8 sees the same object shape as in the run.
  const phase = phasePlan(
    phaseSchema.parse({ requests: fast ? BATCH : 4, interval: '0.01ms', timeout: '1s', connections }),
    0,
  );
  const batches = !fast ? [2] : connections === 'fresh' ? [2, 10, 40] : [2, 10, 100, 100, 100, 100];
  for (const count of batches)
    await withWarmUpServer(isHttp2(protocol) ? 'h2c' : 'http', (clock, transport) =>
      round(clock, transport, phase, count),
    );
}

async function round(clock: Clock, transport: Transport, phase: Phase, batches: number): Promise<void> {
  const history = new History();
  const journal = new Journal(withLogCap((event) => history.add(event)));
  const world = { clock, journal, transport, masks: NO_MASKS };
  const tracker = new RequestTracker(world);
  const nextRequest = requestSource(phase, 0, new Session({ runId: '0'.repeat(32), variable: String }));
  journal.record({ type: 'began', atMs: 0, version: HISTORY_VERSION, world: 'real' });
  recordNow(world, 'spawned', { generation: 1, pid: process.pid });
  recordNow(world, 'ready', { generation: 1 });
  for (let batch = 0; batch < batches; batch++) {
    recordNow(world, 'phase-began', { phase: 0 });
    recordNow(world, 'lagged', { lateMs: 0.5 });
    await new Promise<void>((settled) =>
      pace(
        clock,
        phase,
        clock.nowMs(),
        (plannedMs, ordinal) => tracker.send(nextRequest(ordinal), plannedMs),
        () => tracker.when(() => tracker.open === 0, settled),
      ),
    );
  }
}
