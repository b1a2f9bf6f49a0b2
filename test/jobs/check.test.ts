import t from 'tap';
import { needs } from '../support/programs.js';
import { checkWorker, ITEM_DRILLS } from '../support/queue-workers.js';

t.test(
  'a correct worker passes, though a kill and a freeze have items delivered again',
  needs('redis-server'),
  async (t) => {
    const { shown, verdicts, drill, exitCode } = await checkWorker(t.testdir(), 'redis-list', ITEM_DRILLS);
    t.same([shown, verdicts, exitCode], [[], 'pass pass pass pass pass pass', 0]);
    for (const name of ['crash-mid-item', 'freeze-mid-item']) t.match(drill(name).metrics, { completed: 6, redone: 2 });
  },
);

for (const [fault, drill, code, exitCode, cause] of [
  ['drops-fetched', 'stop-at-fetch', 'item-lost', 1, /the reply to "redis: EVAL waiting"/],
  ['exits-on-failure', 'fail-while-stopping', 'item-interrupted', 0, /without waiting/],
  ['waits-on-failure', 'fail-while-stopping', 'never-exits', 1, /failed during the drain/],
  ['forgets-retry', 'fail-while-stopping', 'item-failed', 0, /the stop lost its retry/],
  ['empties-queue', 'stop-mid-item', 'fetches-while-stopping', 0, /queue to be empty/],
  ['stays-connected', 'stop-mid-item', 'never-exits', 1, /a connection/],
])
  t.test(`${fault} gives ${code}`, needs('redis-server'), async (t) => {
    const summary = await checkWorker(t.testdir(), 'redis-list', drill, '--env', `FAULT=${fault}`, '--grace', '3s');
    t.same([summary.shown, summary.exitCode], [[`${code} in ${drill}`], exitCode]);
    t.match(summary.findings[0].cause, cause);
  });
