/** The schedules that a hunt aims, on simulated runs whose log lines and times are made up. */
import t from 'tap';
import { Budget } from '#harness/commands/hunt/budget';
import { hunt } from '#harness/commands/hunt/hunt';
import { History } from '#harness/core/history/history';
import { evaluate } from '#harness/kinds/experiment/evaluate';
import { experimentOf, playExperiment } from '../support/experiment.js';

const load = { rate: '40/s', duration: '1s', mix: { often: { weight: 19 }, rare: { path: '/rare' } } };

/** The faults of each of the first runs after the one with no fault. */
async function faultsTried(runs, expect, change, more = {}) {
  const tried = [];
  const run = async (experiment, policy) => {
    if (tried.length > runs) return undefined;
    tried.push(experiment.settings.faults);
    const { events } = await playExperiment(experiment, 'simulated');
    const history = new History('simulated');
    for (const event of change(events.filter(({ type }) => type !== 'logged'))) history.add(event);
    const { attempt, judgement } = evaluate(experiment, history, policy);
    return { experiment, history, attempt, result: judgement };
  };
  const experiment = experimentOf({ worker: { fixture: { work: '5ms' } }, load, expect, ...more });
  await hunt(experiment, { run, discard() {} }, { seed: 1, faults: [], budget: new Budget(10_000, () => 0) });
  return tried.slice(1);
}

const loggingRecovery = (events) =>
  events.flatMap((event) =>
    event.type === 'ready' && event.generation > 1
      ? [{ type: 'logged', atMs: event.atMs, generation: event.generation, line: 'replaying the log' }, event]
      : event,
  );

t.test('a kill comes after a rare route, and then in the recovery from that kill', async (t) => {
  const [first, , third] = await faultsTried(3, { findings: { absent: ['never-recovers'] } }, loggingRecovery);
  const afterRare = { do: 'kill', when: { answered: 1, route: 'rare' }, after: '0ms' };
  t.match(first, { length: 1, 0: afterRare });
  t.match(third, { length: 2, 0: afterRare, 1: { do: 'kill', when: { log: 'replaying the log' }, after: '0ms' } });
});

t.test('a kill that brings out a cue stays out of the runs that must lose no request', async (t) => {
  const burst = { load: { burst: 6 }, worker: { fixture: { work: '2s' } } };
  const goal = { dropped: 0, findings: { absent: ['never-recovers'] } };
  const tried = await faultsTried(30, goal, loggingRecovery, burst);
  const kinds = (parity) =>
    new Set(tried.flatMap((faults, index) => (index % 2 === parity ? faults.map((fault) => fault.do) : [])));
  t.same([tried.length, kinds(0).has('kill'), [...kinds(1)]], [30, true, ['replace']]);
});

t.test('the stop of a deploy comes during a slow route, at once and after a survey', async (t) => {
  const slowWhenRare = (events) => {
    const rare = events.flatMap(({ type, route, id }) => (type === 'sent' && route === 'rare' ? id : []));
    return events
      .map((event) =>
        event.type === 'answered' && rare.includes(event.id) ? { ...event, atMs: event.atMs + 100 } : event,
      )
      .sort((a, b) => a.atMs - b.atMs);
  };
  const aimed = async (change) =>
    (await faultsTried(5, { dropped: 0 }, change)).flat().filter(({ stopDuring }) => stopDuring);
  t.match(await aimed(slowWhenRare), {
    length: 2,
    0: { do: 'deploy', stopDuring: 'rare', atOnce: true },
    1: { do: 'deploy', stopDuring: 'rare', atOnce: undefined },
  });
  t.same(await aimed((events) => events), []);
});
