import t from 'tap';
import { needs } from '../support/programs.js';
import { checkWorker, ITEM_DRILLS } from '../support/queue-workers.js';
import { check } from '../support/recorded.js';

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

for (const [way, flags] of [
  ['exits', '-n'],
  ['waits', ''],
])
  t.test(`a single consumer whose second copy ${way} is not frozen`, async (t) => {
    const work = `echo ready; until [ -e due ]; do sleep 0.05; done
      echo start 1 >>$EXITDRILL_EFFECTS; sleep 0.3; echo done 1 >>$EXITDRILL_EFFECTS; sleep 60`;
    const experiment = {
      kind: 'jobs',
      worker: { command: `cd {dir}; exec flock ${flags} lock sh -c '${work}'`, ready: { log: 'ready', timeout: '3s' } },
      enqueue: { command: 'touch {dir}/due', items: 1 },
      deadline: '5s',
    };
    const dir = t.testdir({ 'a.yaml': JSON.stringify(experiment) });
    const { drill, exitCode } = await check(dir, ['--experiment', 'a.yaml', '--only', 'freeze-mid-item'], []);
    t.match(drill('freeze-mid-item'), { verdict: 'skipped', reason: /does not start beside the first/ });
    t.equal(exitCode, 0);
  });
