/** An earlier, harmless fault hides neither a finding nor a crash. */
import t from 'tap';
import { codes } from '../support/cli.js';
import { simulate } from '../support/experiment.js';
import { ends, judged, request, signalled, starts } from '../support/history.js';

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
    ['freeze', burst({ work: '900ms' }, [freeze(50, 60), freeze(200, 60)], { timeout: '1s' })],
    ['freeze', burst({ work: '900ms' }, [freeze(50, 5000)], { timeout: '1s' })],
  ];
  for (const [wanted, settings] of cases) t.same(blamed(await simulate(settings)), [wanted], JSON.stringify(settings));

  const frozen = [starts(0, 100), signalled(200, 'SIGSTOP', 'freeze'), signalled(900, 'SIGCONT', 'thaw'), ends(3000)];
  t.same(blamed(judged([frozen, request(1, 150, 910, 'closed')])), ['freeze'], 'cut off at the thaw');
  t.same(blamed(judged([frozen, request(1, 150, 2000, 'closed')])), ['none']);
});
