import { join } from 'node:path';
import t from 'tap';
import { judge } from '#harness/kinds/experiment/evaluate';
import { readLines, server } from '../support/cli.js';
import { experimentOf, playAndJudge, simulate } from '../support/experiment.js';

const OPEN = { method: 'POST', path: '/baskets', keep: { basket: 'body.id' } };
const ADD = { method: 'POST', path: '/baskets/{basket}/items' };
const ORDER = { name: 'order', method: 'POST', path: '/baskets/{basket}/order', keep: { order: 'body.order' } };

async function shop(t, { env = {}, worker = {}, ...settings }) {
  const STORE = t.testdir({ seen: '' });
  const command = [process.execPath, server('baskets.mjs')];
  const experiment = {
    worker: { command, env: { STORE, ...env }, ready: { http: '/health' }, ...worker },
    ...settings,
  };
  const run = await playAndJudge(experiment, 'real');
  const { verdict } = judge(experimentOf(experiment), run.history, { expectations: true, errors: true });
  return { ...run, verdict, seen: readLines(join(STORE, 'seen')), codes: run.findings.map(({ code }) => code) };
}

/** Three flows whose second step comes once the worker has been killed and is back, and then one that meets no fault. */
const acrossKill = (flow = [OPEN, { ...ADD, pause: '700ms' }, ORDER]) => ({
  load: [
    { burst: 3, flow, retries: 10, retryAfter: '400ms' },
    { burst: 1, flow, start: 'settled' },
  ],
  faults: [{ do: 'kill', atOnce: true, when: { answered: 3, route: 'step 1' } }],
});

for (const protocol of ['http', 'h2c'])
  t.test(`each flow has its own values, cookies and {id}, on top of the login's, over ${protocol}`, async (t) => {
    const body = '{basket} {id} {n}';
    const { seen, metrics, steps, verdict } = await shop(t, {
      worker: { protocol },
      env: protocol === 'h2c' ? { H2: '1' } : {},
      login: { path: '/login' },
      load: {
        burst: 4,
        flow: [
          { ...OPEN, body: '{id}', keep: { basket: 'body.id', items: 'header.location' } },
          { method: 'POST', path: '{items}', body, headers: { 'X-Basket': '{basket}' } },
          ORDER,
        ],
      },
    });
    const [opened, added] = ['/baskets', '/items'].map((end) => seen.filter(({ url }) => url.endsWith(end)));
    t.same(new Set(opened.map(({ cookie }) => cookie)), new Set(['user=ada']));
    for (const { url, cookie, header, body } of added) {
      const basket = url.split('/')[2];
      t.same([cookie, header, body.split(' ')[0]], [`user=ada; basket=${basket}`, basket, basket]);
    }
    const words = (index) => added.map(({ body }) => body.split(' ')[index]).sort();
    t.equal(new Set(words(0)).size, 4);
    t.same(words(1), opened.map(({ body }) => body).sort());
    t.same(words(2), ['1', '2', '3', '4']);
    t.hasStrict(metrics, { sent: 12, flows: 4, flowsCompleted: 4, flowsBroken: 0 });
    t.hasStrict(steps, [
      { step: 'step 1', request: 'POST /baskets', answered: 4 },
      { step: 'step 2', answered: 4 },
      { step: 'order', request: 'POST /baskets/{basket}/order', answered: 4, broken: 0 },
    ]);
    t.equal(verdict, 'pass');
  });

for (const GONE of ['404', '500'])
  t.test(`baskets in memory are flow-state-lost after a kill, with status ${GONE}`, async (t) => {
    const run = await shop(t, { env: { KEEP: 'memory', GONE }, ...acrossKill() });
    t.same([run.verdict, run.codes], ['fail', ['flow-state-lost']]);
    t.match(run.findings[0].message, 'After the kill, 3 flows broke at step 2 (POST /baskets/{basket}/items)');
    t.match(run.findings[0].message, 'got past it.');
    t.hasStrict(run.metrics, { flows: 4, flowsCompleted: 1, flowsBroken: 3 });
    t.hasStrict(run.brokenFlows, [
      { count: 3, step: 'step 2', status: Number(GONE), fellTo: 'state-lost', fault: 'kill' },
    ]);
  });

t.test('baskets on disk outlast the kill, and a retry carries the flow on', async (t) => {
  const { verdict, codes, metrics } = await shop(t, { ...acrossKill(), supervisor: { restart: { delay: '1s' } } });
  t.same([verdict, codes.filter((code) => code.startsWith('flow'))], ['pass', []]);
  t.hasStrict(metrics, { flows: 4, flowsCompleted: 4 });
  t.ok(metrics.recovered > 0);
});

t.test('a step that fails with no fault too is not put down to the fault', async (t) => {
  const { codes, brokenFlows } = await shop(t, acrossKill([OPEN, { path: '/nowhere/{basket}', pause: '700ms' }]));
  t.notOk(codes.includes('flow-state-lost'));
  t.hasStrict(brokenFlows, [{ count: 4, fellTo: 'none' }]);
});

t.test('a retry that finds the basket gone is no lost state, if its first attempt may have taken it', async (t) => {
  const { codes, brokenFlows } = await shop(t, {
    load: { burst: 1, retries: 1, flow: [OPEN, { path: '/baskets/{basket}/order-and-hang-up', pause: '300ms' }] },
    faults: [{ do: 'signal', signal: 'SIGCONT', when: { answered: 1 } }],
  });
  t.notOk(codes.includes('flow-state-lost'));
  t.hasStrict(brokenFlows, [{ count: 1, status: 404 }]);
});

t.test("with no fault, state in one replica's memory is named as that", async (t) => {
  const { findings } = await shop(t, {
    env: { KEEP: 'memory' },
    worker: { replicas: 2 },
    load: { burst: 1, flow: [OPEN, ADD] },
  });
  t.match(findings, [{ code: 'fails-without-fault', cause: "one replica's memory" }]);
});

t.test('a value that the first answer lacks is bad input, with the response', async (t) => {
  const reasonOf = async (flow) => (await shop(t, { load: { burst: 1, flow } })).reason;
  t.match(
    await reasonOf([{ ...OPEN, keep: { basket: 'body.idd' } }, ADD]),
    /load\.flow\[0\]\.keep\.basket: the response has no body\.idd\. .*"id".* POST \/baskets answered: \{"id":/,
  );
  t.match(
    await reasonOf([
      { ...OPEN, keep: { note: 'body.note' } },
      { path: '/', headers: { Note: '{note}' } },
    ]),
    'does not fit a header',
  );
});

t.test(
  "a flow's token and cookies are masked, also where they were logged first, or the field is misspelt",
  async (t) => {
    for (const field of ['body.grant', 'body.grnat']) {
      const flow = [
        { path: '/token', keep: { mine: field } },
        { path: '/health', headers: { Authorization: 'Bearer {mine}' } },
      ];
      const { events } = await shop(t, { load: { burst: 1, flow } });
      t.match(JSON.stringify(events), 'issued *** and ***');
      t.notMatch(JSON.stringify(events), 'zebra');
    }
  },
);

t.test('a value that only later answers lack breaks their flows, and fails the run', async (t) => {
  const flow = [OPEN, ADD];
  const run = await shop(t, {
    env: { ID_UNTIL: '1' },
    load: [
      { burst: 1, flow },
      { burst: 2, flow, start: 'settled' },
    ],
  });
  t.same([run.verdict, run.codes], ['fail', ['flow-value-missing']]);
  t.match(run.findings[0].message, /In 2 flows, .*\{basket\}.*\{"error":"full"\}/);
  t.hasStrict(run.metrics, { flowsCompleted: 1, flowsBroken: 2, rejected: 0 });
});

t.test('flows begin on schedule however slow their steps are, and break at the step that a kill meets', async (t) => {
  const { eventsOf, brokenFlows, metrics } = await simulate({
    worker: { fixture: { work: '100ms' } },
    load: { requests: 5, interval: '10ms', flow: [{ path: '/a' }, { path: '/b', pause: '50ms' }] },
    faults: [{ do: 'kill', when: { at: '265ms' } }],
  });
  const sent = eventsOf('sent');
  const timesOf = (step) => sent.filter(({ route }) => route === step).map(({ atMs }) => atMs - sent[0].atMs);
  t.same(timesOf('step 1'), [0, 10, 20, 30, 40]);
  t.same(timesOf('step 2'), [150, 160, 170, 180, 190]);
  t.hasStrict(metrics, { flows: 5, flowsCompleted: 2, flowsBroken: 3 });
  t.hasStrict(brokenFlows, [{ count: 3, step: 'step 2', outcome: 'dropped', fellTo: 'kill' }]);
});

t.test('until: deployed lasts until a second after the last deploy, and ends without one', async (t) => {
  const run = (faults) =>
    simulate({ worker: { fixture: {}, ready: { timeout: '3s' } }, load: { rate: '10/s', until: 'deployed' }, faults });
  const { eventsOf } = await run([{ do: 'deploy', when: { at: '40s' }, every: '5s', times: 2 }]);
  const afterMs = eventsOf('sent').at(-1).atMs - eventsOf('deploy-ended')[1].atMs;
  t.ok(afterMs >= 900 && afterMs < 1000, `${afterMs}`);
  t.equal((await run([])).metrics.sent, 10);
  t.hasStrict(await run([{ do: 'deploy', when: { inFlight: 50 } }]), { reasonCode: 'fault-not-fired' });
});

t.test('a flow that cannot work is refused at its place', async (t) => {
  const cases = [
    [{ flow: [ADD, OPEN] }, /flow\[0\]\.path: uses \{basket\} before it is kept/],
    [{ flow: [{ ...OPEN, json: { of: '{basket}' } }] }, /flow\[0\]\.json\.of: uses \{basket\} before it is kept/],
    [{ flow: [OPEN, { path: '/{baskte}' }] }, /flow\[1\]\.path: has \{baskte\}.*"basket"/],
    [{ flow: [{ ...OPEN, write: 'order' }] }, /flow\[0\]\.write: names "order", which neither/],
    [{ flow: [OPEN, ORDER, ORDER] }, /flow\[2\]\.name: "order" is the name of an earlier step/],
    [{ flow: [OPEN], path: '/a' }, /load\.path: cannot stand beside flow/],
    [{ flow: [OPEN], mix: { a: {} } }, /load\.mix: cannot stand beside flow/],
    [{ flow: [{ path: 'http://example.com/' }] }, /flow\[0\]\.path: .*with no host/],
    [{ flow: [] }, /load\.flow: is empty/],
  ];
  for (const [phase, message] of cases)
    t.throws(() => experimentOf({ worker: { command: ['x'] }, load: { burst: 1, ...phase } }), message);
  t.throws(
    () => experimentOf({ worker: { command: ['x'] }, load: { burst: 1 }, expect: { flowsBroken: 0 } }),
    /flowsBroken: counts flows, and the load has none/,
  );
});
