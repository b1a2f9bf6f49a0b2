/** Lets a long sequence of waits read as one function. Unlike a promise, a task goes on inside the run's own callbacks. */

import type { Clock } from '../../core/world/clock.js';

export type Task<Result = void> = Generator<(resume: () => void) => void, Result, void>;

/** Only the first call of `done` counts. */
export function* until<Result = void>(begin: (done: (result: Result) => void) => void): Task<Result> {
  const results: Result[] = [];
  yield (resume) => begin((result) => results.push(result) === 1 && resume());
  return results[0] as Result;
}

/** The task goes on only once every listener has seen the event that it waited for. */
export function runTask(clock: Clock, task: Task): void {
  const step = task.next();
  if (!step.done) step.value(() => clock.after(0, () => runTask(clock, task)));
}
