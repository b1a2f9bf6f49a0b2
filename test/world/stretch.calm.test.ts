import t from 'tap';
import { execute } from '#harness/commands/run/worlds';
import { judge } from '#harness/kinds/experiment/evaluate';
import { experimentOf } from '../support/experiment.js';

t.test("a stretch multiplies the harness's durations and the fixture's alike", async (t) => {
  const experiment = experimentOf({
    worker: { fixture: { work: '200ms', stagger: '200ms' } },
    supervisor: { stop: { grace: '200ms' } },
    load: { burst: 2 },
    faults: [{ do: 'stop', when: { inFlight: 2 }, after: '100ms' }],
  });
  const beganMs = performance.now();
  const history = await execute(experiment, { world: 'real', stretch: 4 });
  t.ok(performance.now() - beganMs >= 4 * history.endMs);
  t.match(judge(experiment, history, { expectations: true }), {
    stretch: 4,
    metrics: { answered: 1, dropped: 1, graceKills: 1, stopMs: null },
  });
});
