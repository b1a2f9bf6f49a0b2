import type { Action, Deploy, Fault } from '../experiment/experiment.js';
import type { Signal, Target } from '../experiment/vocabulary.js';
import type { SignalReason } from '../history/events.js';
import type { Rig } from '../load/rig.js';
import type { Replica } from '../supervisor/fleet.js';
import type { Generation } from '../supervisor/generation.js';
import { survey } from '../world/survey.js';
import { deploy } from './deploy.js';
import { limitPatience } from './patience.js';

/** `failure` says why the action could not be carried out. */
type Done = (failure?: string | null) => void;

const NO_PROCESS = 'its target had no process';

/** Carries out a fault's action, and calls back when it has completed. */
export function act(rig: Rig, { action, replica: position }: Fault, done: Done): void {
  const replica = rig.fleet.live[position - 1];
  if (action.do === 'deploy') deploy(rig, action, done);
  else if (replica) actOn(replica, rig, action, once(done));
  else done(NO_PROCESS);
}

function actOn(replica: Replica, { plan, traffic }: Rig, action: Exclude<Action, Deploy>, done: Done): void {
  const { world, supervisor } = replica;
  switch (action.do) {
    case 'stop':
    case 'replace': {
      const outgoing = supervisor.current;
      const failure = supervisor.down ? NO_PROCESS : null;
      limitPatience(replica, traffic, action.patienceMs);
      outgoing.when(() => outgoing.overdue, done);
      if (action.do === 'stop') supervisor.stop(action.stop, () => done(failure));
      else {
        // A replacement has completed when its successor is ready, has exited, or has had its time.
        supervisor.replace(action.stop, (successor) => {
          world.clock.after(plan.worker.ready.timeoutMs, done);
          successor.when(() => successor.state !== 'starting', done);
        });
      }
      break;
    }
    case 'kill':
    case 'signal':
      // The run waits for the exit of a doomed process in any case.
      strike(replica, action.signal, action.target, action.do, done, () => done());
      break;
    case 'freeze':
      strike(replica, 'SIGSTOP', action.target, 'freeze', done, (generation, atMs) => {
        world.clock.at(atMs + action.forMs, () => generation.signal('SIGCONT', action.target, 'thaw', () => done()));
      });
      break;
    case 'run':
      world.processes.run(action.command, supervisor.current.number, done);
  }
}

function strike(
  { world, supervisor }: Replica,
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

function once(done: Done): Done {
  let waiting = true;
  return (failure) => {
    if (waiting) done(failure);
    waiting = false;
  };
}
