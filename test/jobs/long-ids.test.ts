import t from 'tap';
import { NO_MASKS } from '#harness/core/world/world';
import { inspect } from '#harness/kinds/jobs/inspection';

t.test("the ids in inspect's output keep every digit", async (t) => {
  const events = [];
  const runForOutput = (_, onOutput, done) => {
    onOutput('{"failed": [1234567890123456789, 7], "waiting": 2}');
    done(null);
  };
  const journal = { record: (event) => events.push(event) };
  const world = { masks: NO_MASKS, clock: { nowMs: () => 0 }, journal, processes: { runForOutput } };
  const prepared = { world, services: { revive: (then) => then() }, refuse: (_, why) => t.fail(why) };
  await new Promise((done) => inspect(prepared, { inspect: ['x'], expectedMetrics: [] }, done));
  t.hasStrict(events, [{ failed: ['1234567890123456789', '7'], waiting: 2 }]);
});
