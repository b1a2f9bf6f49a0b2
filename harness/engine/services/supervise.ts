import type { EventOf } from '../../core/history/events.js';
import { commandEnded } from '../../core/history/generation.js';
import { formatDuration } from '../../core/primitives/format.js';
import type { Command } from '../../core/world/launcher.js';
import { recordNow } from '../../core/world/record-now.js';
import type { World } from '../../core/world/world.js';
import { Generation } from '../supervisor/generation.js';
import type { Replica } from '../supervisor/replica-set.js';
import { Supervisor } from '../supervisor/supervisor.js';
import type { ServicePlan } from './plan.js';

const READY_POLL_MS = 50;

/**
 * Starts a service, and supervises it as a replica is, so that any process fault can act on it. Calls `failed` if a start
 * is late, or the service exits with no fault to explain that, on itself or on a service that it may need.
 */
export function superviseService(
  world: World,
  plan: ServicePlan,
  failed: (why: string) => void,
  lacksAnother: () => boolean,
): Replica {
  const view = viewOf(world, plan);
  let generations = 0;
  /** The newest generation that a fault has acted on. */
  let faulted = 0;

  const supervisor = new Supervisor(view, plan.policy, () => {
    const generation = new Generation(view, ++generations);
    view.processes.spawn(generation.number, 1, plan);
    awaitReady(world, view, plan, generation, (why) => faulted === generation.number || failed(why));
    return generation;
  });
  world.journal.on('fault-fired', ({ service }) => {
    if (service === plan.name) faulted = supervisor.current.number;
  });
  view.journal.on('exited', (exit) => {
    if (exit.generation <= faulted || supervisor.stopOrdered || lacksAnother()) return;
    const when = faulted > 0 ? 'when it was started again after the fault, ' : '';
    const foreground = exit.code === 0 ? ', and must stay in the foreground' : '';
    failed(`${when}${commandEnded(exit)}${foreground}. Its output may say why.`);
  });
  return { number: 0, world: view, supervisor, retired: false };
}

/** A world in which the service is the only worker. */
function viewOf(world: World, service: ServicePlan): World {
  const { journal, clock, transport, masks, runId, variable } = world;
  const host = world.hostOf?.(service);
  if (!host) throw new TypeError('Only the real world runs services.');
  return {
    ...host,
    clock,
    transport,
    masks,
    runId,
    variable,
    journal: {
      record: (event) => journal.record({ type: 'service', atMs: event.atMs, service: service.name, event }),
      on: (type, listener) =>
        journal.on('service', ({ service: name, event }) => {
          if (name === service.name && event.type === type) listener(event as EventOf<typeof type>);
        }),
    },
  };
}

function awaitReady(
  world: World,
  view: World,
  { name, listens, ready }: ServicePlan,
  generation: Generation,
  late: (why: string) => void,
): void {
  const { clock, journal, processes } = view;
  const { log, command, timeoutMs } = ready;
  const [started, logged] = [listens ? 'listen on the port in PORT' : 'start', `log "${log}"`];
  const awaited = new Set(log === undefined ? [started] : [started, logged]);

  const declareReady = (): void => {
    if (generation.state === 'starting') recordNow(view, 'ready', { generation: generation.number });
  };
  const runUntilReady = (probe: Command): void =>
    processes.run(probe, generation.number, (failure) => {
      if (failure === null) declareReady();
      else if (generation.isActive) clock.after(READY_POLL_MS, () => runUntilReady(probe));
    });
  const seen = (what: string): void => {
    if (!awaited.delete(what) || awaited.size > 0) return;
    if (command === undefined) declareReady();
    else runUntilReady(command);
  };

  const timer = clock.after(timeoutMs, () => {
    const missing = [...awaited].join(' or ') || 'pass its ready.command';
    const fix = awaited.has(started) ? 'Pass it {port}' : 'Check its log';
    late(`it did not ${missing} within ${formatDuration(timeoutMs)}. ${fix}, or raise its ready.timeout.`);
  });
  const listeners = [
    journal.on(listens ? 'listening' : 'spawned', () => seen(started)),
    world.journal.on(
      'logged',
      ({ line, service }) => service === name && log !== undefined && line.includes(log) && seen(logged),
    ),
  ];
  generation.when(
    () => generation.state !== 'starting',
    () => {
      timer.cancel();
      for (const stopListening of listeners) stopListening();
    },
  );
}
