import t from 'tap';
import { server } from '../support/cli.js';
import { playAndJudge } from '../support/experiment.js';
import { STORE } from '../support/shop.js';

const ledger = (env = {}) => ({
  command: [process.execPath, server('ledger.mjs')],
  env: { STORE_FILE: '{dir}/store', ...env },
});
const ROUTE = { http: '/verify', within: '10ms' };
const COMMAND = { command: 'ls {dir} | grep broken; true', output: '', within: '10ms' };
const when = { answered: 1 };
const touch = (name) => ({ do: 'run', command: ['touch', `{dir}/${name}`], when });
/** Has the touch done before the next fault. */
const STOP_LATER = { do: 'stop', when: { log: 'touched' } };
const TOUCH_AND_STOP = [{ do: 'run', command: 'touch {dir}/broken; echo touched', when }, STOP_LATER];

const play = (settings) => playAndJudge({ worker: ledger(), load: { burst: 1 }, ...settings }, 'real');
const outcomes = ({ invariants }) => invariants.map(({ outcome }) => outcome);

t.test('each invariant has its own outcome, and none of them counts as load or moves a fault', async (t) => {
  const run = await play({
    faults: [{ ...touch('broken'), when: { at: '0ms' } }],
    load: { requests: 2, interval: '100ms' },
    invariants: {
      route: ROUTE,
      command: COMMAND,
      holds: { command: ['echo', '{port}'] },
      hangs: { command: 'test ! -e {dir}/broken || sleep 60', timeout: '2s' },
    },
  });
  t.same(outcomes(run), ['broken', 'broken', 'held', 'unknown']);
  t.has(run.metrics, { invariantsBroken: 2, sent: 2, rejected: 0 });
  const order = run.events
    .map(({ type }) => type)
    .filter((type) => /^(invariant-tried|phase-began|fault-fired)$/.test(type));
  t.same(order.slice(3, 7), ['invariant-tried', 'phase-began', 'fault-fired', 'invariant-tried']);
});

t.test('one that is broken before the load is bad input, and nothing is sent', async (t) => {
  for (const start of ['ready', '0ms']) {
    const run = await play({
      prepare: { command: ['touch', '{dir}/broken'] },
      load: { burst: 1, start },
      invariants: { a: COMMAND },
    });
    t.same([run.reasonCode, run.eventsOf('sent')], ['bad-input', []]);
    t.match(
      run.reason,
      /^x\.yaml:1: invariants\.a\.command: .* before the load: its command printed "broken", where nothing/,
    );
  }
});

t.test(
  'a route is asked with a session, of a new worker or after a new login, and the token stays masked',
  async (t) => {
    for (const faults of [TOUCH_AND_STOP, [touch('broken'), touch('logout')]]) {
      const run = await play({
        worker: ledger({ LOGIN: '1' }),
        login: { method: 'POST', path: '/login', keep: { token: 'body.token' } },
        load: { burst: 1, headers: { Authorization: 'Bearer {token}' } },
        faults,
        invariants: { a: ROUTE },
      });
      t.match(run.invariants, [{ outcome: 'broken', seen: /^GET \/verify answered 500: not whole/ }]);
      t.notMatch(JSON.stringify(run.events), 'zebra');
    }
  },
);

t.test('a worker is started so that the system can catch up', async (t) => {
  const run = await play({ worker: ledger({ FAULT: 'mends' }), faults: TOUCH_AND_STOP, invariants: { a: COMMAND } });
  t.same([outcomes(run), run.metrics.restarts], [['held'], 0]);
});

t.test('if no worker comes up, a route cannot be asked, and a command still can', async (t) => {
  const run = await play({
    worker: { ...ledger({ FAULT: 'needs-file' }), ready: { timeout: '4s' } },
    faults: TOUCH_AND_STOP,
    invariants: { route: ROUTE, command: COMMAND, 'of the port': { command: 'test ! -e {dir}/broken # {port}' } },
  });
  t.same(outcomes(run), ['unknown', 'broken', 'unknown']);
});

t.test('a service that a fault stopped is started, and a worker that lost it is not accused', async (t) => {
  const asksStore = [
    process.execPath,
    '-e',
    "require('http').get('http://127.0.0.1:{store.port}', () => process.exit())",
  ];
  const run = await play({
    services: { store: STORE },
    worker: ledger({ FAULT: 'holds-store' }),
    faults: [{ do: 'stop', service: 'store', when }],
    invariants: { command: { command: asksStore }, route: ROUTE },
  });
  t.match(run.invariants, [{ outcome: 'held' }, { outcome: 'unknown', seen: /It held for a new worker/ }]);
});

t.test('nothing is called broken while a service is frozen', async (t) => {
  const run = await play({
    services: { store: STORE },
    faults: [touch('broken'), { do: 'signal', signal: 'SIGSTOP', service: 'store', when }],
    invariants: { a: COMMAND },
  });
  t.match(run.invariants, [{ outcome: 'unknown', seen: /^store was still frozen/ }]);
});

t.test('jobs try an invariant before the items are enqueued, and at the end', async (t) => {
  const finishItem = '(until test -e {dir}/broken; do sleep 0.01; done; echo done 1 >> "$EXITDRILL_EFFECTS")';
  for (const start of ['ready', 'before-workers']) {
    const run = await playAndJudge(
      {
        kind: 'jobs',
        worker: {
          command: `${finishItem} & exec "${process.execPath}" "${server('ledger.mjs')}"`,
          ready: { http: '/' },
        },
        enqueue: { command: 'touch {dir}/broken', items: 1, start },
        deadline: '20s',
        quiet: '10ms',
        invariants: { a: start === 'ready' ? ROUTE : COMMAND },
      },
      'real',
    );
    t.match(run, { metrics: { completed: 1, invariantsBroken: 1 }, findings: [{ code: 'invariant-broken' }] });
  }
});
