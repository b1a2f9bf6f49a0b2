/** Tries the invariants before the load, and again when the run's work is over. */

import { sum } from 'd3-array';
import type { HistoryEvent } from '../../../core/history/events.js';
import { withFullStop } from '../../../core/primitives/format.js';
import { recordNow } from '../../../core/world/record-now.js';
import type { World } from '../../../core/world/world.js';
import { logIn } from '../../load/login/log-in.js';
import type { LoadPlan } from '../../load/plan.js';
import type { RunContext } from '../../load/run-context.js';
import { Session } from '../../load/session.js';
import type { ServiceSet } from '../../services/service-set.js';
import { isRestarting, isServing } from '../../supervisor/replica-set.js';
import { longestStopMs } from '../../supervisor/stop.js';
import { type WithWorker, workerAccess } from '../with-worker.js';
import { longestCatchUpMs } from './catch-up.js';
import { type Answers, type Asker, tryAll } from './round.js';
import type { Invariant } from './schema.js';

const RESTART_POLL_MS = 20;

/** With no `replicaSet`, the workers have yet to be started. */
type BeforeLoad = Pick<RunContext, 'world' | 'services' | 'refuse'> & Partial<RunContext>;

/** What the two rounds can add to a run. */
export function longestInvariantsMs(invariants: readonly Invariant[], { worker, supervisor }: LoadPlan): number {
  const ofWorker = 3 * worker.ready.timeoutMs + longestStopMs(supervisor.stop);
  return sum(invariants, (each) => ofWorker + 3 * (longestCatchUpMs(each) + 2 * each.timeoutMs));
}

/** The invariants of one run. Made before any fault can fire. */
export class Invariants {
  readonly #all: readonly Invariant[];
  /** Whom a `signal` fault has left stopped: services by name, and generations of the worker by number. */
  readonly #frozen = new Set<string | number>();
  #faultFired = false;
  #serviceHadFault = false;

  constructor({ journal }: World, all: readonly Invariant[]) {
    this.#all = all;
    journal.on('fault-fired', ({ service }) => {
      this.#faultFired = true;
      this.#serviceHadFault ||= service !== undefined;
    });
    const note = (who: string | number, event: HistoryEvent): void => {
      const signal = event.type === 'signalled' ? event.signal : undefined;
      if (signal === 'SIGSTOP') this.#frozen.add(who);
      else if (signal === 'SIGCONT' || event.type === 'exited') this.#frozen.delete(who);
    };
    journal.on('service', ({ service, event }) => note(service, event));
    for (const type of ['signalled', 'exited'] as const) journal.on(type, (event) => note(event.generation, event));
  }

  #hindrance(services: ServiceSet): string | undefined {
    const [frozen] = this.#frozen;
    if (frozen !== undefined) return `${typeof frozen === 'string' ? frozen : 'a worker'} was still frozen`;
    return services.allServing ? undefined : 'a service was down';
  }

  /** Ends the run as bad input unless all hold, or a fault has fired already. */
  tryBeforeLoad(context: BeforeLoad, done: () => void): void {
    const { world, services, refuse, replicaSet, session = new Session(world) } = context;
    const withWorker: WithWorker = (failed, use) => {
      const replica = replicaSet?.live.find(isServing);
      if (replica) use(replica);
      else failed('no worker was ready to answer it');
    };
    tryAll({ world, session, withWorker, hindrance: () => this.#hindrance(services) }, this.#all, (answers) => {
      record(world, 'before', answers);
      const wrong = [...answers].find(([, { result }]) => result !== 'held');
      if (!wrong || this.#faultFired) return done();
      const [{ name, source }, { result, seen = '' }] = wrong;
      const [state, fix] =
        result === 'broken'
          ? [
              'shows the invariant broken',
              'Correct the invariant, or have prepare set up what it needs. If an earlier run left this state, keep state under {dir}.',
            ]
          : ['gave no answer', 'It must work while nothing is wrong.'];
      const path = ['invariants', name, 'route' in source ? 'http' : 'command'];
      refuse(path, `${state} before the load: ${withFullStop(seen)} ${fix}`);
    });
  }

  /** Ends the run's work. Starts the services that a fault has left down, and a worker if one is needed. */
  tryAfterFaults(context: RunContext, done: () => void): void {
    if (this.#all.length === 0) {
      done();
      return;
    }
    const { world, services } = context;
    const asker = {
      ...context,
      withWorker: givingUpOnce(workerAccess(context)),
      hindrance: () => this.#hindrance(services),
      renewSession: loggingInOnce(context),
    };
    const finish = (answers: Answers): void => {
      record(world, 'after', answers);
      done();
    };
    recordNow(world, 'invariants-began', {});
    services.revive(() =>
      awaitRestarts(context, () =>
        tryAll(asker, this.#all, (answers) =>
          this.#serviceHadFault ? askNewWorker(asker, answers, finish) : finish(answers),
        ),
      ),
    );
  }
}

function record(world: World, moment: 'before' | 'after', answers: Answers): void {
  for (const [{ name }, { result, seen, printed }] of answers)
    recordNow(world, 'invariant-tried', { name, moment, result, seen, printed });
}

/** A worker that did not come up is not waited for again. */
function givingUpOnce(withWorker: WithWorker): WithWorker {
  let whyNot: string | undefined;
  return (failed, use) => {
    if (whyNot !== undefined) return failed(whyNot);
    withWorker((why) => {
      whyNot = why;
      failed(why);
    }, use);
  };
}

/** If the login fails, the route's own refusal is what the run shows. */
function loggingInOnce(context: RunContext): Asker['renewSession'] {
  let logins = 0;
  return (replica, done) => (logins++ > 0 ? done() : logIn(context, replica, done, done));
}

/** A worker that has lost a service answers with a server error too. A new worker has new connections. */
function askNewWorker(asker: Asker & RunContext, answers: Answers, done: (answers: Answers) => void): void {
  const inDoubt = [...answers].flatMap(([invariant, { serverError }]) => (serverError ? invariant : []));
  const replica = asker.replicaSet.all.findLast(isServing);
  if (inDoubt.length === 0 || !replica) {
    done(answers);
    return;
  }
  const compare = (later: Answers): void => {
    for (const [invariant, { result, seen }] of later) {
      if (result === 'broken') continue;
      const ofNew =
        result === 'held'
          ? 'It held for a new worker, so the old one had lost a service, or only a new start mends the data'
          : `For a new worker, ${seen}`;
      answers.set(invariant, {
        result: 'unknown',
        seen: `${withFullStop(answers.get(invariant)?.seen ?? '')} ${ofNew}`,
      });
    }
    done(answers);
  };
  // Until the new worker is ready, another replica would be asked.
  replica.supervisor.replace(asker.plan.supervisor.stop, () =>
    awaitRestarts(asker, () => tryAll(asker, inDoubt, compare)),
  );
}

/** What a worker does as it starts, such as replaying a journal, can break an invariant that holds now. */
function awaitRestarts({ world: { clock }, replicaSet, plan }: RunContext, done: () => void): void {
  const giveUpMs = clock.nowMs() + plan.worker.ready.timeoutMs;
  const poll = (): void => {
    if (clock.nowMs() < giveUpMs && replicaSet.live.some(isRestarting)) clock.after(RESTART_POLL_MS, poll);
    else done();
  };
  poll();
}
