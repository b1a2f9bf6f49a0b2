import t from 'tap';
import { codes } from '../support/cli.js';
import { experimentOf } from '../support/experiment.js';
import { LIST, ORDER, runShop, STORE, shop } from '../support/shop.js';

const LATE = { do: 'stop', service: 'store', for: '300ms', when: { beforeStart: true } };

for (const action of ['stop', 'cut'])
  t.test(`a service that is late by a ${action} is there for prepare, and the load waits for it`, async (t) => {
    const run = await runShop({
      services: { store: STORE },
      prepare: { command: [process.execPath, '-e', 'fetch("{store.url}")'] },
      load: { burst: 2, ...ORDER },
      faults: [{ ...LATE, do: action }],
      audit: LIST,
    });
    const atMs = (type) => run.eventsOf(type)[0].atMs;
    t.same([run.ending, codes(run), run.metrics.writesKept], ['complete', [], 2]);
    t.ok(atMs('fault-fired') < atMs('spawned') && atMs('fault-fired') + 300 <= atMs('sent'));
  });

t.test('a start that never ends once its service is back', async (t) => {
  const run = await runShop({
    services: { store: { ...STORE, ready: { ...STORE.ready, timeout: '20s' } } },
    worker: { ...shop(), command: ['sleep', '60'], ready: { timeout: '3s' } },
    faults: [LATE],
  });
  t.same([run.ending, codes(run)], ['never-ready', ['never-recovers']]);
});

t.test('a route that fails for a new worker too is not blamed on the old one', async (t) => {
  const run = await runShop({
    services: { store: { ...STORE, recovery: '200ms' } },
    load: { burst: 1, ...ORDER, path: '/orders?as=failed' },
    faults: [LATE],
  });
  t.same([codes(run), run.eventsOf('new-worker-tried')[0].failsAlike], [[], true]);
  t.match(run, { verdict: 'inconclusive', reason: /a new worker failed alike/ });
});

t.test('load goes on until the worker has recovered, and the summary says when', async (t) => {
  const run = await runShop({
    services: { store: STORE },
    worker: { ...shop({ FAULT: 'reconnects-slowly' }), ready: { log: 'shop is up' } },
    load: { rate: '50/s', until: 'recovered' },
    faults: [{ do: 'stop', service: 'store', for: '100ms', when: { answered: 20 } }],
  });
  t.same(codes(run), []);
  t.ok(run.metrics.rejected > 0 && run.metrics.answered >= 30);
  t.match(run.summary, /The worker failed work without store, and worked again \d.* after store was back\./);
});

t.test('a service may exit with an earlier one that it needs', async (t) => {
  const run = await runShop({
    services: { store: STORE, api: { command: shop().command, env: { FAULT: 'exits' }, ready: { log: 'shop is up' } } },
    load: [{ burst: 1 }, { burst: 1, start: 'restarted' }],
    faults: [{ do: 'stop', service: 'store', for: '200ms', when: { answered: 1 } }],
  });
  t.equal(run.ending, 'complete');
  t.ok(run.eventsOf('service').some(({ service, event }) => service === 'api' && event.type === 'exited'));
});

t.test('the keys of a late service and of an outage are refused where they mean nothing', async (t) => {
  for (const [fault, message] of [
    [{ do: 'stop', for: '1s', when: { at: '0ms' } }, /applies only to the stop of a service/],
    [{ ...LATE, for: undefined }, /makes a service late/],
    [{ ...LATE, do: 'freeze' }, /makes a service late/],
    [{ ...LATE, after: '1s' }, /cannot stand beside beforeStart/],
    [{ ...LATE, when: { beforeStart: false } }, /can only be true/],
    [{ do: 'kill', when: { at: '0ms', enqueued: true } }, /applies only to "started" and "done"/],
  ])
    t.throws(
      () => experimentOf({ services: { store: STORE }, worker: shop(), load: { burst: 1 }, faults: [fault] }),
      message,
    );
});
