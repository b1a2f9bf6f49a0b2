import type { Action } from '../experiment/experiment.js';
import type { Signal, Target } from '../experiment/vocabulary.js';
import type { SignalReason } from '../history/events.js';
import type { Rig } from '../load/rig.js';
import type { Generation } from '../supervisor/generation.js';
import { survey } from '../world/survey.js';
import { limitPatience } from './patience.js';

/** `failure` says why the action could not be carried out. */
type Done = (failure?: string | null) => void;

const NO_PROCESS = 'its target had no process';

/** Carries out a fault's action, and calls back when it has completed. */
export function act(rig: Rig, action: Action, done: Done): void {
  const { world, supervisor } = rig;
  switch (action.do) {
    case 'stop': {
      const failure = supervisor.down ? NO_PROCESS : null;
      limitPatience(rig, action.patienceMs);
      supervisor.stop(action.stop, () => done(failure));
      break;
    }
    case 'replace':
      limitPatience(rig, action.patienceMs);
      supervisor.replace(action.stop, (successor) => whenStarted(rig, successor, done));
      break;
    case 'kill':
    case 'signal':
      // The run waits for the exit of a doomed process in any case.
      strike(rig, action.signal, action.target, action.do, done, () => done());
      break;
    case 'freeze':
      strike(rig, 'SIGSTOP', action.target, 'freeze', done, (generation, atMs) => {
        world.clock.at(atMs + action.forMs, () => generation.signal('SIGCONT', action.target, 'thaw', () => done()));
      });
      break;
    case 'run':
      world.processes.run(action.command, supervisor.current.number, done);
  }
}

function strike(
  { world, supervisor }: Rig,
  signal: Signal,
  target: Target,
  reason: SignalReason,
  missed: Done,
  hit: (generation: Generation, atMs: number) => void,
): void {
  survey(world, 'signal', () => {
    const generation = supervisor.current;
    generation.signal(signal, target, reason, ({ atMs, pids }) =>
      pids.length > 0 ? hit(generation, atMs) : missed(NO_PROCESS),
    );
  });
}

/** A replacement has completed when its successor is ready, has exited, or has had its time. */
function whenStarted({ world, plan }: Rig, successor: Generation, done: Done): void {
  let waiting = true;
  const finish = (): void => {
    if (waiting) done();
    waiting = false;
  };
  world.clock.after(plan.worker.ready.timeoutMs, finish);
  successor.when(() => successor.state !== 'starting', finish);
}
