/** Tries a list of invariants, each until it has its answer. */

import type { RunContext } from '../../load/run-context.js';
import type { Replica } from '../../supervisor/replica-set.js';
import type { WithWorker } from '../with-worker.js';
import type { Answer } from './answer.js';
import { askCommand, askRoute } from './ask.js';
import { type Ask, awaitCatchUp } from './catch-up.js';
import type { Invariant } from './schema.js';

/** In the order of the invariants. */
export type Answers = Map<Invariant, Answer>;

export interface Asker extends Pick<RunContext, 'world' | 'session'> {
  readonly withWorker: WithWorker;
  /** Names what keeps the system from its work just now, such as a frozen service. */
  hindrance(): string | undefined;
  /** A session may have expired, or gone with a service's data. */
  renewSession?(replica: Replica, done: () => void): void;
}

const NAMES_WORKERS_PORT = /\{port\}|\$\{?PORT\b/;

/** The invariants wait side by side, and are asked one at a time. */
export function tryAll(asker: Asker, invariants: readonly Invariant[], done: (answers: Answers) => void): void {
  const answers: Answers = new Map(invariants.map((each) => [each, { result: 'unknown' }]));
  const queue: (() => void)[] = [];
  let open = invariants.length;
  if (open === 0) done(answers);
  for (const invariant of invariants) {
    const askInTurn: Ask = (isFirst, answered) => {
      const turn = (): void =>
        askOnce(asker, invariant, isFirst, (answer, askedMs) => {
          queue.shift();
          queue[0]?.();
          answered(answer, askedMs);
        });
      if (queue.push(turn) === 1) turn();
    };
    awaitCatchUp(asker.world, invariant, askInTurn, (answer) => {
      answers.set(invariant, answer);
      if (--open === 0) done(answers);
    });
  }
}

function askOnce(
  { world, session, withWorker, hindrance, renewSession }: Asker,
  invariant: Invariant,
  ...[isFirst, done]: Parameters<Ask>
): void {
  const { source } = invariant;
  const answerFromNow = (): ((answer: Answer) => void) => {
    const askedMs = world.clock.nowMs();
    return (answer) => {
      const why = answer.result === 'broken' ? hindrance() : undefined;
      done(why === undefined ? answer : { result: 'unknown', seen: `${why}, and ${answer.seen}` }, askedMs);
    };
  };
  const noWorker = (seen: string): void => answerFromNow()({ result: 'unknown', seen, retry: 'never' });
  if ('route' in source) {
    withWorker(noWorker, (replica) => {
      const answered = answerFromNow();
      askRoute(replica, session, source.route, invariant, (answer) =>
        answer.needsLogin && renewSession ? renewSession(replica, () => answered(answer)) : answered(answer),
      );
    });
    return;
  }
  const run = (): void => askCommand(world, source.command, invariant, answerFromNow());
  if (NAMES_WORKERS_PORT.test(String(source.command))) withWorker(noWorker, run);
  else if (isFirst) run();
  // Only a running worker can catch up. If none comes up, the data is still there to be read.
  else withWorker(run, run);
}
