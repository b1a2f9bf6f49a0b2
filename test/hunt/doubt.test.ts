/** A hunt passes only if every trial was settled. */
import t from 'tap';
import { adviceOnBudget, Budget } from '#harness/commands/hunt/budget';
import { verdictOnCoverage } from '#harness/commands/hunt/coverage';
import { hunt } from '#harness/commands/hunt/hunt';
import { History } from '#harness/core/history/history';
import { evaluate } from '#harness/kinds/experiment/evaluate';
import { experimentOf, playExperiment } from '../support/experiment.js';

const STEADY = experimentOf({
  worker: { fixture: { work: '50ms' } },
  load: { rate: '40/s', duration: '1s' },
  expect: { dropped: 0 },
});

/** `change` edits the events of the runs with these numbers. The run with no fault is 0. */
function huntWith(numbers, change, lastRun = Infinity) {
  let count = 0;
  const run = async (experiment, policy) => {
    if (count > lastRun) return undefined;
    const { events } = await playExperiment(experiment, 'simulated');
    const history = new History('simulated');
    for (const event of numbers.includes(count++) ? change(events) : events) history.add(event);
    const { attempt, judgement } = evaluate(experiment, history, policy);
    return { experiment, history, attempt, result: judgement };
  };
  return hunt(STEADY, { run, discard() {} }, { seed: 1, faults: [], budget: new Budget(1000, () => 0) });
}

const cutOff = (events) => events.map((event) => (event.type === 'ended' ? { ...event, reason: 'deadline' } : event));

t.test('a run that could not be judged is not forgotten', async (t) => {
  t.equal((await huntWith([])).verdict, 'pass');
  t.equal((await huntWith([3], cutOff)).verdict, 'pass', 'a second attempt settles it');
  const inconclusive = { verdict: 'inconclusive', reason: /could not be judged: it reached its deadline/ };
  t.match(await huntWith([3, 4, 5], cutOff), inconclusive);
  t.match(await huntWith([20], cutOff, 20), inconclusive, 'nor if the time runs out before that attempt');
});

t.test('a miss in a run whose faults never acted is no pass', async (t) => {
  const lostAlone = (events) =>
    events
      .filter(({ type }) => type !== 'fault-fired')
      .map((event) =>
        event.type === 'answered' && event.id === 2
          ? { ...event, type: 'dropped', cause: 'reset', status: undefined }
          : event,
      );
  t.match(await huntWith([3], lostAlone), {
    verdict: 'inconclusive',
    reasonCode: 'missed-without-fault',
    hunt: { trials: { failed: 1 } },
  });
});

t.test('a hunt of jobs that has time for too few runs says to set quiet, unless that is set', async (t) => {
  const jobs = { kind: 'jobs', worker: { command: 'true' }, enqueue: { command: 'true', items: 1 }, deadline: '3s' };
  const reasonFor = (settings) => verdictOnCoverage([], [], adviceOnBudget(experimentOf(settings))).reason;
  t.match(reasonFor(jobs), 'Each run waited for the deadline, so set quiet');
  t.notMatch(reasonFor({ ...jobs, quiet: '1s' }), 'quiet');
});
