/** Tries the invariants before the load, and again when the run's work is over. */

import { sum } from 'd3-array';
import { withFullStop } from '../../../core/primitives/format.js';
import { recordNow } from '../../../core/world/record-now.js';
import type { World } from '../../../core/world/world.js';
import type { LoadPlan } from '../../load/plan.js';
import type { RunContext } from '../../load/run-context.js';
import { Session } from '../../load/session.js';
import { isServing, type Replica } from '../../supervisor/replica-set.js';
import { longestStopMs } from '../../supervisor/stop.js';
import { type WithWorker, workerAccess } from '../with-worker.js';
import type { Answer } from './answer.js';
import { askCommand, askRoute } from './ask.js';
import { type Ask, awaitCatchUp, longestCatchUpMs } from './catch-up.js';
import type { Invariant } from './schema.js';

const RESTART_POLL_MS = 20;

type Answers = Map<Invariant, Answer>;
type AskOnce = (invariant: Invariant, ...rest: Parameters<Ask>) => void;

/** What the two rounds can add to a run. */
export function longestInvariantsMs(invariants: readonly Invariant[], { worker, supervisor }: LoadPlan): number {
  const ofWorker = 3 * worker.ready.timeoutMs + longestStopMs(supervisor.stop);
  return sum(invariants, (each) => ofWorker + 3 * (longestCatchUpMs(each) + 2 * each.timeoutMs));
}

/** Ends the run as bad input unless all hold. With no `replicaSet`, the workers have yet to be started. */
export function tryBeforeLoad(
  context: Pick<RunContext, 'world' | 'refuse'> & Partial<RunContext>,
  invariants: readonly Invariant[],
  done: () => void,
): void {
  const { world, refuse, replicaSet, session = new Session(world) } = context;
  const withWorker: WithWorker = (failed, use) => {
    const replica = replicaSet?.live.find(isServing);
    if (replica) use(replica);
    else failed('no worker was ready to answer it');
  };
  tryAll(world, invariants, asker(world, session, withWorker), (answers) => {
    for (const [{ name }, { result, seen = '' }] of answers) {
      recordNow(world, 'invariant-tried', { name, moment: 'before', result, seen: seen || undefined });
      if (result === 'held') continue;
      const [state, fix] =
        result === 'broken'
          ? ['is broken', 'Correct the invariant, or have prepare set up what it needs.']
          : ['could not be asked', 'Make it work while nothing is wrong.'];
      return refuse(['invariants', name], `${state} before the load: ${withFullStop(seen)} ${fix}`);
    }
    done();
  });
}

/** Returns a function to call when the run's work is over. */
export function prepareInvariants(context: RunContext, invariants: readonly Invariant[]): (done: () => void) => void {
  const { world, services, session, replicaSet, plan } = context;
  let serviceWasTroubled = false;
  world.journal.on('fault-fired', ({ service }) => {
    serviceWasTroubled ||= service !== undefined;
  });
  const access = workerAccess(context);
  let whyNoWorker: string | undefined;
  const withWorker: WithWorker = (failed, use) => {
    if (whyNoWorker !== undefined) return failed(whyNoWorker);
    access((why) => {
      whyNoWorker = why;
      failed(why);
    }, use);
  };
  const ask = asker(world, session, withWorker);

  /** A worker that has lost a service answers with a server error too. A new worker has new connections. */
  const askNewWorker = (answers: Answers, done: () => void): void => {
    const inDoubt = invariants.filter((each) => serviceWasTroubled && answers.get(each)?.serverError);
    const replica = replicaSet.all.findLast(isServing);
    if (inDoubt.length === 0 || !replica) {
      done();
      return;
    }
    replica.supervisor.replace(plan.supervisor.stop, () =>
      tryAll(world, inDoubt, ask, (later) => {
        for (const [invariant, { result, seen }] of later) {
          if (result === 'broken') continue;
          const after =
            result === 'held'
              ? 'It held for a new worker, so the old one had lost a service, or had wrong data in its memory'
              : `For a new worker, ${seen}`;
          answers.set(invariant, {
            result: 'unknown',
            seen: `${withFullStop(answers.get(invariant)?.seen ?? '')} ${after}`,
          });
        }
        done();
      }),
    );
  };

  return (done) => {
    if (invariants.length === 0) return done();
    recordNow(world, 'invariants-began', {});
    services.revive(() =>
      awaitRestarts(context, () =>
        tryAll(world, invariants, ask, (answers) =>
          askNewWorker(answers, () => {
            for (const [{ name }, { result, seen }] of answers)
              recordNow(world, 'invariant-tried', { name, moment: 'after', result, seen });
            done();
          }),
        ),
      ),
    );
  };
}

/** What a worker does as it starts, such as replaying a journal, can break an invariant that holds now. */
function awaitRestarts({ world: { clock }, replicaSet, plan }: RunContext, done: () => void): void {
  const giveUpMs = clock.nowMs() + plan.worker.ready.timeoutMs;
  const isRestarting = ({ supervisor: { down, stopOrdered, current } }: Replica): boolean =>
    !down && !stopOrdered && current.state !== 'ready';
  const poll = (): void => {
    if (clock.nowMs() < giveUpMs && replicaSet.live.some(isRestarting)) clock.after(RESTART_POLL_MS, poll);
    else done();
  };
  poll();
}

function asker(world: World, session: Session, withWorker: WithWorker): AskOnce {
  return (invariant, isFirst, done) => {
    const { source } = invariant;
    const timed = (): ((answer: Answer) => void) => {
      const askedMs = world.clock.nowMs();
      return (answer) => done(answer, askedMs);
    };
    const noWorker = (seen: string): void => timed()({ result: 'unknown', seen, retry: 'never' });
    if ('route' in source)
      return withWorker(noWorker, (replica) => askRoute(replica, session, source.route, invariant, timed()));
    const run = (): void => askCommand(world, source.command, invariant, timed());
    if (/\{port\}|\$\{?PORT\b/.test(String(source.command))) withWorker(noWorker, run);
    // Only a running worker can catch up.
    else if (isFirst) run();
    else withWorker(run, run);
  };
}

/** The invariants wait side by side, and are asked one at a time. The answers are in their order. */
function tryAll(world: World, invariants: readonly Invariant[], ask: AskOnce, done: (answers: Answers) => void): void {
  const answers: Answers = new Map(invariants.map((each) => [each, { result: 'unknown' }]));
  const queue: (() => void)[] = [];
  let open = invariants.length;
  if (open === 0) done(answers);
  for (const invariant of invariants) {
    const askInTurn: Ask = (isFirst, answered) => {
      const turn = (): void =>
        ask(invariant, isFirst, (answer, askedMs) => {
          queue.shift();
          queue[0]?.();
          answered(answer, askedMs);
        });
      if (queue.push(turn) === 1) turn();
    };
    awaitCatchUp(world, invariant, askInTurn, (answer) => {
      answers.set(invariant, answer);
      if (--open === 0) done(answers);
    });
  }
}
