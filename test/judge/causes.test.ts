/** An earlier, harmless fault hides neither a finding nor a crash. */
import t from 'tap';
import { codes } from '../support/cli.js';
import { simulate } from '../support/experiment.js';
import { ends, exits, judged, request, signalled, starts } from '../support/history.js';

const blamed = ({ losses }) => [...new Set(losses.map(({ fellTo }) => fellTo))];
const at = (atMs, fault) => ({ ...fault, when: { at: `${atMs}ms` } });
const freeze = (atMs, forMs) => at(atMs, { do: 'freeze', for: `${forMs}ms` });
const burst = (fixture, faults, load = {}) => ({ worker: { fixture }, load: { burst: 6, ...load }, faults });
const abrupt = { work: '500ms', shutdown: 'abrupt' };

t.test('a freeze is blamed only for what it did', async (t) => {
  for (const earlier of [freeze(50, 20), freeze(270, 20), freeze(250, 100)]) {
    const result = await simulate(burst(abrupt, [earlier, at(300, { do: 'stop' })]));
    t.same([blamed(result), codes(result)], [['stop'], ['in-flight-lost']], JSON.stringify(earlier));
  }
  const cases = [
    ['crash', burst({ work: '500ms', stagger: '100ms', crashAfter: 1 }, [freeze(50, 20)])],
    ['none', burst({ work: '300ms' }, [freeze(250, 10)], { okStatus: 201 })],
    ['none', burst({ work: '5s' }, [freeze(50, 10)], { timeout: '1s' })],
    ['freeze', burst({ work: '2s' }, [freeze(50, 60), freeze(200, 60)], { timeout: '1s' })],
    ['freeze', burst({ work: '900ms' }, [freeze(50, 5000)], { timeout: '1s' })],
  ];
  for (const [wanted, settings] of cases) t.same(blamed(await simulate(settings)), [wanted], JSON.stringify(settings));

  const frozen = [starts(0, 100), signalled(200, 'SIGSTOP', 'freeze'), signalled(900, 'SIGCONT', 'thaw'), ends(3000)];
  t.same(blamed(judged([frozen, request(1, 150, 910, 'closed')])), ['freeze'], 'cut off at the thaw');
  t.same(blamed(judged([frozen, request(1, 150, 2000, 'closed')])), ['none']);
});

t.test('a worker that dies by itself fails the run', async (t) => {
  const crashing = (crashAfter, faults, more = {}) =>
    simulate({
      worker: { fixture: { work: '10ms', crashAfter } },
      supervisor: { restart: { when: 'never' } },
      load: { requests: 20, interval: '100ms' },
      faults,
      ...more,
    });
  const failed = { verdict: 'fail', reasonCode: 'trigger-prevented', reason: /^the worker exited .code 9. by itself/ };
  for (const [signal, atMs] of [
    ['SIGCONT', 50],
    ['SIGCONT', 1050],
    ['SIGWINCH', 600],
  ])
    t.match(await crashing(12, [at(atMs, { do: 'signal', signal }), { do: 'stop', when: { answered: 15 } }]), failed);
  const terminated = [at(250, { do: 'signal', signal: 'SIGTERM' }), { do: 'stop', when: { answered: 15 } }];
  t.equal((await crashing(99, terminated)).verdict, 'inconclusive', 'the signal explains the exit');

  const late = [at(1000, { do: 'stop', needsInFlight: true })];
  t.match(await crashing(2, late), failed);
  const waiting = await crashing(2, late, { supervisor: { restart: { delay: '5s' } } });
  t.match(waiting, failed);
  t.equal(waiting.notices, undefined, 'a slower path would not help');
  t.match(await crashing(2, late, { expect: { dropped: { min: 1 } } }), {
    verdict: 'inconclusive',
    reason: failed.reason,
  });
  t.equal((await crashing(99, [at(250, { do: 'kill' }), ...late])).verdict, 'inconclusive');
});

t.test('the stop signal from a signal fault tests the drain', async (t) => {
  const expect = { findings: { absent: ['in-flight-lost'] } };
  const run = (fixture, ...faults) => simulate({ ...burst(fixture, faults), expect });
  const term = at(100, { do: 'signal', signal: 'SIGTERM' });
  const cut = await run(abrupt, term);
  t.same([cut.verdict, codes(cut), cut.notices], ['fail', ['in-flight-lost'], undefined]);
  const drained = await run({ work: '500ms' }, term);
  t.same([drained.verdict, drained.notices], ['pass', undefined]);

  for (const faults of [[], [at(100, { do: 'kill' })], [{ ...term, signal: 'SIGHUP' }]])
    t.match(await run(abrupt, ...faults), { verdict: 'pass', notices: [/lists in-flight-lost, but no stop reached/] });
});

t.test('the advice fits a frozen worker and a daemon', async (t) => {
  const fixOf = async (...faults) => {
    const settings = burst({ work: '3s' }, [...faults, at(100, { do: 'stop' })]);
    const { findings } = await simulate({ ...settings, supervisor: { stop: { grace: '1s' } } });
    return findings.find(({ code }) => code === 'grace-too-short').fix;
  };
  t.match(await fixOf(freeze(50, 5000)), /end the freeze/);
  t.match(await fixOf(freeze(50, 10)), /Make the grace longer/);

  const processes = [{ pid: 7, name: 'nginx', generation: 1, listening: true }];
  const survey = { type: 'surveyed', atMs: 90, moment: 'end', processes, otherPorts: [], stages: {}, timeWait: 0 };
  const daemon = [starts(0), { ...exits(10, 0), survivors: processes }, starts(20, undefined, 2), exits(30, 1, 2)];
  const { findings } = judged([...daemon, survey, ends(100, 'never-ready')]);
  t.match(findings.find(({ code }) => code === 'port-not-reusable').fix, /foreground/);
});
