/** What is done to the command in a round, and what follows. */

import { type Hold, sourceOfStep } from '../../core/world/steps.js';
import type { World } from '../../core/world/world.js';
import type { Interruption } from './events.js';
import { describeMoment, type Moment } from './moments.js';
import { type Ended, type Runner, succeeded } from './runner.js';
import { type Task, until } from './task.js';

export interface Interrupted {
  readonly moment: string;
  /** The rerun; or of two copies, one that hung, or else one that succeeded. Absent if the command was not met at work. */
  readonly sequel?: Ended;
  /** The changes to files could not be undone to the step, so only moments in time are left. */
  readonly whyNoSteps?: string;
}

/** A process that exits with 0 this soon after a signal may have been on its way out. */
const LEAST_REACTION_MS = 20;

const isOnDisk = (moment: Moment): boolean => 'label' in moment && sourceOfStep(moment.label) === 'disk';

/** Calls `act` at the moment, with the command held there if `holds`. Returns a function that calls this off. */
function at({ clock, journal, steps }: World, moment: Moment, holds: boolean, act: (hold?: Hold) => void): () => void {
  if ('afterMs' in moment) {
    const timer = clock.after(moment.afterMs, () => act());
    return () => timer.cancel();
  }
  let seen = 0;
  return journal.on('step', ({ label }) => {
    if (label !== moment.label || ++seen !== moment.nth) return;
    if (holds) steps?.hold('before', act);
    else act();
  });
}

/** At a change to a file, the command runs on for a moment, and its data is then put back as it stood at the step. */
function* kill(runner: Runner, moment: Moment, limitMs: number): Task<Interrupted> {
  const { world } = runner.prepared;
  const disk = isOnDisk(moment) ? world.disk : undefined;
  let rewound: { readonly failure?: string } | undefined;
  disk?.recordAnew();
  const generation = runner.start().supervisor.current;
  const callOff = at(world, moment, true, (hold) => {
    disk?.rewind('kill', (failure) => {
      rewound = { failure };
    });
    generation.signal('SIGKILL', 'tree', 'kill', () => hold?.abandon());
  });
  const ended = yield* runner.end(generation);
  callOff();
  disk?.endWork();
  const described = { moment: describeMoment(moment, true), whyNoSteps: rewound?.failure };
  const met = disk ? rewound && !rewound.failure : generation.killSent && !succeeded(ended);
  if (!met) return described;
  if (disk) runner.data.restoreTimes();
  return { ...described, sequel: yield* runner.run(limitMs) };
}

/** The command must be able to act on the signal, so a change to a file only gives the cue. */
function* stop(runner: Runner, moment: Moment, limitMs: number): Task<Interrupted> {
  const { world } = runner.prepared;
  const disk = isOnDisk(moment) ? world.disk : undefined;
  const held: Hold[] = [];
  const release = (): void => held.pop()?.release();
  let signalledMs: number | undefined;
  const stopListening = world.journal.on('signalled', ({ atMs }) => {
    signalledMs ??= atMs;
    release();
  });
  disk?.recordAnew();
  const { supervisor } = runner.start();
  const callOff = at(world, moment, !disk, (hold) => {
    if (hold) held.push(hold);
    supervisor.stop(runner.plan.supervisor.stop, () => {});
  });
  const ended = yield* runner.end(supervisor.current);
  callOff();
  stopListening();
  release();
  disk?.endWork();
  const met = signalledMs !== undefined && (!succeeded(ended) || ended.atMs - signalledMs >= LEAST_REACTION_MS);
  return { moment: describeMoment(moment, !disk), sequel: met ? yield* runner.run(limitMs) : undefined };
}

/** One copy may refuse, or wait for the other. */
function* overlap(runner: Runner, moment: Moment, limitMs: number): Task<Interrupted> {
  const { world } = runner.prepared;
  const described = { moment: describeMoment(moment, true) };
  const first = runner.start().supervisor.current;
  if ('afterMs' in moment && moment.afterMs > 0) yield* until((done) => at(world, moment, false, () => done()));
  const second = first.running ? runner.start(2).supervisor.current : undefined;
  const one = yield* runner.end(first, limitMs);
  if (!second) return described;
  const other = yield* runner.end(second, limitMs + (one.hung ? 0 : one.atMs - one.spawnedMs));
  if (other.spawnedMs >= one.atMs) return described;
  const both = [other, one];
  return { ...described, sequel: both.find(({ hung }) => hung) ?? both.find(succeeded) ?? other };
}

/** `limitMs` is for a run that follows an interruption, or is one of two. */
export const INTERRUPT: Readonly<Record<Interruption, typeof kill>> = { kill, stop, overlap };
