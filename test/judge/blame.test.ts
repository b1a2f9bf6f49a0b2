/** A fault does what it says, and losses go to their cause. */
import t from 'tap';
import { codes } from '../support/cli.js';
import { simulate } from '../support/experiment.js';
import { ends, exits, judged, request, signalled, starts } from '../support/history.js';

const fellTo = ({ losses }) =>
  losses.reduce(
    (counts, loss) => Object.assign(counts, { [loss.fellTo]: (counts[loss.fellTo] ?? 0) + loss.count }),
    {},
  );
const at = (atMs, fault) => ({ ...fault, when: { at: `${atMs}ms` } });
const steady = (fixture, ...faults) => ({
  worker: { fixture },
  sim: { startup: '100ms' },
  load: { requests: 20, interval: '100ms' },
  faults,
});

t.test('the last order to a supervisor stands', async (t) => {
  const stopped = await simulate(steady({ work: '500ms' }, at(250, { do: 'replace' }), at(350, { do: 'stop' })));
  t.equal(stopped.eventsOf('spawned').length, 1);
  t.match(stopped.metrics, { answered: 3, downtimeMs: 0 });
  t.same(fellTo(stopped), { stop: 4, down: 13 });

  const replaced = await simulate(steady({ work: '500ms' }, at(250, { do: 'stop' }), at(350, { do: 'replace' })));
  t.equal(replaced.eventsOf('spawned').length, 2);

  const waiting = await simulate({
    ...steady({}, at(250, { do: 'kill' }), at(450, { do: 'stop' })),
    supervisor: { restart: { delay: '1s' } },
  });
  t.same(fellTo(waiting), { 'restart-delay': 2, down: 15 }, 'a stop cancels the restart');
});

t.test('freezes that overlap last until the last one ends', async (t) => {
  const signals = async (...faults) =>
    (await simulate(steady({}, ...faults)))
      .eventsOf('signalled')
      .map(({ signal, atMs }) => `${signal} ${atMs - 100}`)
      .join(', ');
  const freeze = (atMs, length, target) => at(atMs, { do: 'freeze', for: length, target });
  const nested = 'SIGSTOP 0, SIGSTOP 200, SIGCONT 1000';
  t.equal(await signals(freeze(0, '1s'), freeze(200, '100ms')), nested);
  t.equal(await signals(freeze(0, '1s', 'tree'), freeze(200, '100ms', 'listener')), nested);
  t.equal(await signals(freeze(0, '1s'), freeze(200, '100ms', 'tree')), nested);
  t.equal(await signals(freeze(0, '500ms'), freeze(200, '800ms')), nested);
  t.equal(await signals(freeze(0, '100ms'), freeze(200, '100ms')), 'SIGSTOP 0, SIGCONT 100, SIGSTOP 200, SIGCONT 300');
});

t.test('a fault at the instant of the send gets the blame', async (t) => {
  const atOnce = (name, inFlight) =>
    simulate({
      worker: { fixture: { work: '100ms', shutdown: 'abrupt' } },
      load: { burst: 6 },
      faults: [{ do: name, when: { inFlight } }],
    });
  for (const inFlight of [1, 6]) {
    for (const name of ['stop', 'replace']) {
      const result = await atOnce(name, inFlight);
      t.same([fellTo(result), codes(result)], [{ stop: 6 }, ['in-flight-lost']], `${name} at ${inFlight}`);
    }
    t.same(fellTo(await atOnce('kill', inFlight)), { kill: 6 });
  }
});

t.test('losses to a signal fault', async (t) => {
  const signal = at(250, { do: 'signal', signal: 'SIGINT' });
  const never = { supervisor: { restart: { when: 'never' } } };
  t.same(fellTo(await simulate({ ...steady({ work: '5s' }, signal), ...never })), { signal: 17 }, 'a long drain');
  t.same(fellTo(await simulate({ ...steady({ work: '5s', shutdown: 'reject' }, signal), ...never })), { signal: 17 });
  const twice = await simulate(steady({ work: '250ms' }, { ...signal, every: '90ms', times: 2 }));
  t.notOk(fellTo(twice).none);

  const harmless = at(50, { do: 'signal', signal: 'SIGWINCH' });
  const later = await simulate({ ...steady({ work: '150ms', crashAfter: 18 }, harmless), ...never });
  t.same(fellTo(later), { crash: 1, down: 1 }, 'a signal that the worker outlived is not blamed for a later crash');
});

t.test('losses to a run fault', async (t) => {
  const command = [
    { type: 'fault-fired', atMs: 1000, fault: 0, do: 'run' },
    { type: 'command-ended', atMs: 4000, beganMs: 1000 },
  ];
  const blamed = (...pieces) => fellTo(judged([starts(0, 100), command, pieces, ends(20_000)]));
  t.same(blamed(request(1, 3500, 3510, 500), request(2, 3600, 3610, 200), request(3, 9000, 9010, 200)), { run: 1 });
  t.same(blamed(request(1, 3000, 3500, 'closed'), exits(3501, 'SIGKILL')), { run: 1 }, 'it killed the worker');
  t.same(blamed(request(1, 3500, 3510, 500), request(2, 19_000, 19_010, 500)), { run: 2 }, 'it never served again');
  t.same(blamed(request(1, 9000, 9010, 200), request(2, 19_000, 19_010, 500)), { none: 1 }, 'it had recovered');
  t.same(blamed(request(1, 500, 510, 404), request(2, 3500, 3510, 404)), { none: 2 }, 'it failed so before');
});

t.test('errors after the kill of a child fall to that kill', async (t) => {
  const killed = { ...signalled(200, 'SIGKILL', 'kill'), target: 'children', pids: [7] };
  t.same(fellTo(judged([starts(0, 100), killed, request(1, 300, 310, 502), ends(400)])), { kill: 1 });
});
