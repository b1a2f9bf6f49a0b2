import t from 'tap';
import { execute } from '#harness/commands/run/worlds';
import { Journal } from '#harness/core/history/journal';
import { watchMemory } from '#harness/engine/supervisor/memory';
import { processTable } from '#harness/worlds/os/process-table';
import { SystemClock } from '#harness/worlds/real/clock';
import { VirtualClock } from '#harness/worlds/simulated/clock';
import { VirtualTime } from '#harness/worlds/simulated/virtual-time';
import { experimentOf } from '../support/experiment.js';

const experiment = experimentOf({ worker: { fixture: {} }, load: { burst: 1 } });
const fail = () => {
  throw new Error('boom');
};

for (const world of ['simulated', 'real']) {
  for (const from of ['began', 'spawned', 'answered', 'ended']) {
    t.test(`${world}: a listener that throws from "${from}" on ends the run`, async (t) => {
      const pids = [];
      let throwing = false;
      const onEvent = ({ type, pid }) => {
        if (type === 'spawned' && world === 'real') pids.push(pid);
        throwing ||= type === from;
        if (throwing) fail();
      };
      t.match((await execute(experiment, { world, onEvent })).ending, {
        reason: 'harness-error',
        detail: /Error: boom/,
      });
      t.strictSame(
        processTable.rows((pid) => !pids.includes(pid)),
        [],
      );
    });
  }
}

t.test("a timer's throw reaches the journal's handler, on either clock", async (t) => {
  const caught = (clockOf) => new Promise((resolve) => clockOf(new Journal(() => {}, resolve)).after(1, fail));
  t.match(await caught((journal) => new VirtualTime(journal, setImmediate).clock), { message: 'boom' });
  t.match(await caught((journal) => new SystemClock((action) => journal.guarded(action))), { message: 'boom' });
});

t.test('memory is still polled after a reading is missed', async (t) => {
  const clock = new VirtualClock();
  const measured = [];
  const journal = new Journal(({ type, rssMiB }) => type === 'measured' && measured.push(rssMiB));
  const current = { number: 1, running: true };
  const readings = [10, null, 30];
  const measureRss = (_generation, _of, done) => {
    current.running = readings.length > 1;
    done(readings.shift());
  };
  watchMemory({ clock, journal, processes: { measureRss, rssHasGaps: true } }, { current }, {});
  journal.record({ type: 'spawned', atMs: 0, generation: 1, pid: 1 });
  while (clock.step());
  t.strictSame(measured, [10, 30]);
});
