/** A run passes only if it tested what it says. */
import t from 'tap';
import { codes, exitdrill, exitdrillJson, project } from '../support/cli.js';
import { simulate } from '../support/experiment.js';
import { afterAttempts, ends, exits, judged, request, signalled, starts, stops } from '../support/history.js';

const fixture = (settings, more = {}) => ({ worker: { fixture: settings, ...more } });

t.test('the experiment that init writes', async (t) => {
  const dir = t.testdir();
  await exitdrill(dir, ['init']);
  const withFixture = (settings, ...more) =>
    exitdrillJson(dir, ['run', '--sim', '--set', `worker.fixture=${JSON.stringify(settings)}`, ...more]);
  t.match(await withFixture({ work: '30ms', shutdown: 'abrupt' }), {
    exitCode: 3,
    run: { reasonCode: 'no-work-in-flight' },
  });
  t.match(await withFixture({ work: '300ms', shutdown: 'abrupt' }), {
    exitCode: 1,
    run: { reasonCode: 'expectation-missed' },
  });
  t.match(await withFixture({ work: '300ms' }, '--set', 'load.burst=3'), {
    exitCode: 0,
    run: { metrics: { answered: 3 } },
  });
});

t.test('inFlight: all is the whole of the first burst', async (t) => {
  const faults = [{ do: 'kill', when: { inFlight: 'all' } }];
  const load = [
    { requests: 5, interval: '10ms' },
    { burst: 3, start: 'settled' },
    { burst: 9, start: 'restarted' },
  ];
  t.match((await simulate({ ...fixture({ work: '100ms' }), load, faults })).metrics, { answered: 14, dropped: 3 });
  t.match(await exitdrill(project(t, { ...fixture({}), load: load[0], faults }), ['validate']), {
    exitCode: 2,
    stderr: 'faults[0].when.inFlight: means the first burst, and load has none',
  });
});

t.test('a stop or a kill that met no work says so', async (t) => {
  const after = (action, wait) =>
    simulate({
      ...fixture({ work: '30ms' }),
      load: { burst: 2 },
      faults: [{ ...action, when: { inFlight: 2 }, after: wait }],
    });
  for (const action of ['stop', 'replace', 'kill', 'deploy'].map((name) => ({ do: name }))) {
    t.match(await after(action, '100ms'), {
      verdict: 'pass',
      notices: [`faults[0] (${action.do}) met no request in flight`],
    });
  }
  t.equal((await after({ do: 'signal', signal: 'SIGTERM' }, '30ms')).notices?.length, 1, 'answered at that instant');
  t.equal((await after({ do: 'stop' }, '10ms')).notices, undefined);

  const jobs = { kind: 'jobs', worker: { command: 'w' }, enqueue: { command: 'e', items: 1 }, deadline: '9s' };
  const killedAt = (atMs) =>
    judged(
      [
        starts(0, 0),
        { type: 'enqueued', atMs: 1 },
        { type: 'effect', atMs: 100, verb: 'start', key: '1' },
        { type: 'effect', atMs: 200, verb: 'done', key: '1' },
        { type: 'fault-fired', atMs, fault: 0, do: 'kill' },
        signalled(atMs, 'SIGKILL', 'kill'),
        ends(900),
      ],
      { ...jobs, faults: [{ do: 'kill', when: { at: '1s' } }] },
    ).notices;
  t.match(killedAt(300), ['faults[0] (kill) met no item in progress']);
  t.equal(killedAt(150), undefined);
});

t.test('a deploy says so if a replica died of a signal that met no request', async (t) => {
  const deployed = (exit, endedMs) =>
    judged(
      [
        starts(0, 10),
        { type: 'fault-fired', atMs: 100, fault: 0, do: 'deploy' },
        starts(101, 200, 2).map((event) => ({ ...event, replica: 2 })),
        request(1, 120, endedMs, 200),
        stops(210),
        exits(260, exit),
        { type: 'deploy-ended', atMs: 270, beganMs: 100, stalled: false, started: [2] },
        request(2, 300, 310, 200, { replica: 2 }),
        ends(400),
      ],
      { faults: [{ do: 'deploy', when: { at: '100ms' } }] },
    );
  t.match(deployed('SIGTERM', 130), { verdict: 'pass', notices: [/met no request in flight at its stop signals/] });
  t.equal(deployed('SIGTERM', 250).notices, undefined, 'this one drained first');
  t.equal(deployed(0, 130).notices, undefined);
});

t.test('a busy machine is not blamed for a fault that is set for after the load', async (t) => {
  const faultAt = (at) =>
    judged([starts(0, 10), request(1, 20, 900, 200), { type: 'lagged', atMs: 890, lateMs: 800 }, ends(1000)], {
      faults: [{ do: 'kill', when: { at } }],
    });
  t.match(afterAttempts([faultAt('20s')]), { verdict: 'inconclusive', reason: /the load was over before 20 s$/ });
  t.equal(afterAttempts([faultAt('500ms')]).verdict, 'again', 'this timer was due, and came late');
});

t.test('a real response that was read just after the signal was not under way', async (t) => {
  const answeredAt = (endedMs) =>
    judged(
      [
        starts(0, 100),
        request(1, 100, endedMs, 200),
        { type: 'fault-fired', atMs: 190, fault: 0, do: 'stop' },
        stops(200),
        ends(300),
      ],
      { faults: [{ do: 'stop', when: { inFlight: 1 }, needsInFlight: true }] },
    ).verdict;
  t.same([answeredAt(201), answeredAt(250)], ['inconclusive', 'pass']);
});

t.test('needsInFlight looks at its own signal, on its own replica', async (t) => {
  const withFaults = (...faults) =>
    simulate({ ...fixture({ work: '500ms' }, { replicas: 2 }), load: { burst: 1 }, faults });
  const stop = (replica, at, needsInFlight = true) => ({ do: 'stop', replica, when: { at }, needsInFlight });
  t.equal((await withFaults(stop(1, '100ms'))).verdict, 'pass');
  t.equal((await withFaults(stop(2, '100ms'))).reasonCode, 'no-work-in-flight');
  t.equal((await withFaults(stop(2, '100ms'), stop(1, '200ms', false))).reasonCode, 'no-work-in-flight');

  const second = await simulate({
    ...fixture({ work: '500ms' }, { replicas: 2 }),
    load: [{ burst: 2 }, { burst: 1, start: '2s' }],
    faults: [stop(2, '100ms'), stop(1, '1s', false)],
  });
  t.equal(second.verdict, 'pass', "a later signal to an earlier generation is not this fault's");
});

t.test('a trigger that the worker kept from coming is a failure', async (t) => {
  const dying = { ...fixture({ work: '10ms', stagger: '5ms', crashAfter: 1 }), load: { burst: 20 } };
  const stopWhen = (when) => ({ faults: [{ do: 'stop', when }] });
  t.match(
    await exitdrillJson(project(t, { ...dying, ...stopWhen({ answered: 10 }), expect: { dropped: 0 } }), [
      'run',
      '--sim',
      '--allow-inconclusive',
    ]),
    {
      exitCode: 1,
      run: { reasonCode: 'trigger-prevented', reason: /exited \(code 9\) by itself; .*never fired.*dropped was 19/ },
    },
  );
  const hanging = { ...fixture({ hangAfter: 2 }), load: { requests: 20, interval: '10ms' } };
  const cases = [
    [{ ...dying, ...stopWhen({ answered: 10 }) }, 'fail trigger-prevented'],
    [{ ...dying, ...stopWhen({ log: 'done' }) }, 'fail trigger-prevented'],
    [{ ...hanging, ...stopWhen({ responding: 10 }) }, 'fail trigger-prevented'],
    [{ ...dying, ...stopWhen({ answered: 21 }) }, 'inconclusive fault-not-fired'],
    [{ ...dying, ...stopWhen({ answered: 21 }), expect: { dropped: 0 } }, 'fail expectation-missed'],
    [
      { ...dying, ...fixture({}), ...stopWhen({ answered: 21 }), expect: { dropped: 3 } },
      'inconclusive fault-not-fired',
    ],
    [
      {
        ...fixture({ work: '1s' }),
        load: { burst: 20 },
        faults: [{ do: 'kill', when: { inFlight: 20 } }, ...stopWhen({ answered: 10 }).faults],
      },
      'inconclusive fault-not-fired',
    ],
  ];
  for (const [settings, wanted] of cases) {
    const { verdict, reasonCode } = await simulate(settings);
    t.equal(`${verdict} ${reasonCode}`, wanted, JSON.stringify(settings));
  }

  const jobs = { kind: 'jobs', worker: { command: 'w' }, enqueue: { command: 'e', items: 5 }, deadline: '9s' };
  const ofJobs = (...events) =>
    judged([starts(0, 0), { type: 'enqueued', atMs: 1 }, events, ends(9000)], { ...jobs, ...stopWhen({ done: 3 }) });
  t.equal(ofJobs({ type: 'effect', atMs: 9, verb: 'start', key: '1' }).reasonCode, 'trigger-prevented');
  t.equal(ofJobs(exits(50, 1)).reasonCode, 'trigger-prevented');
  t.equal(ofJobs().reasonCode, 'fault-not-fired', 'the worker may not write the effects file at all');
});

t.test('an expectation that cannot fail is named', async (t) => {
  const absent = async (...list) =>
    (await simulate({ ...fixture({}), load: { burst: 1 }, expect: { findings: { absent: list } } })).notices;
  t.match(await absent('item-lost', 'crash-loop'), [
    'expect.findings.absent lists item-lost, which "kind: http" never',
  ]);
  t.equal(await absent('crash-loop'), undefined);
  t.match(
    (await simulate({ kind: 'queue', sites: { a: { messages: 1 } }, expect: { findings: { absent: ['gave-up'] } } }))
      .notices,
    ['gave-up'],
  );
});

t.test('load waits only for what can still come', async (t) => {
  const three = fixture({}, { replicas: 3 });
  const load = [
    { requests: 10, interval: '100ms' },
    { burst: 3, start: 'ready' },
  ];
  const at200ms = (name) => [{ do: name, when: { at: '200ms' } }];
  const answeredAll = { verdict: 'pass', metrics: { answered: 13 } };
  t.match(await simulate({ ...three, load, faults: at200ms('stop') }), answeredAll);
  t.match(
    await simulate({ ...three, load, faults: at200ms('kill'), supervisor: { restart: { when: 'never' } } }),
    answeredAll,
  );

  const restarted = { ...fixture({}), load: [{ burst: 3 }, { burst: 3, start: 'restarted' }] };
  t.match(await simulate(restarted), {
    reasonCode: 'phase-not-started',
    reason: 'load[1] never began: the worker was never restarted',
  });
  t.match(await simulate({ ...restarted, faults: [{ do: 'kill', when: { answered: 5 } }] }), {
    verdict: 'inconclusive',
    reason: 'faults[0] (kill) never fired',
  });
  t.match(
    await simulate({ ...restarted, ...three, faults: at200ms('kill'), supervisor: { restart: { when: 'never' } } }),
    { verdict: 'fail', reason: 'it had exited, and was not restarted' },
  );
});

t.test('a reason from an earlier attempt says so', async (t) => {
  const busy = { type: 'lagged', atMs: 150, lateMs: 80 };
  const attempt = (end) =>
    judged([starts(0, 100), request(1, 100, 140, end), busy, ends(200)], { expect: { dropped: 0 } });
  t.match(afterAttempts([attempt('closed'), attempt(200), attempt(200)]), {
    reasonCode: 'disturbed',
    reason: /^in attempt 1, dropped was 1, .*; the last attempt passed, but the machine was busy/,
  });
  t.match(afterAttempts([attempt(200), attempt(200), attempt('closed')]).reason, /^dropped was 1/);
});

t.test('a single process that was still starting is no wrapper', async (t) => {
  const surveyed = (atMs, moment, processes) => ({ ...stops(atMs)[1], moment, processes });
  const main = (listening) => ({ pid: 101, name: 'node', generation: 1, listening });
  const withListener = (...processes) =>
    codes(
      judged([
        starts(0),
        stops(50).with(1, surveyed(50, 'signal', [main(false)])),
        surveyed(1020, 'deadline', processes),
        signalled(1050, 'SIGKILL', 'grace'),
        exits(1051, 'SIGKILL'),
        ends(1052),
      ]),
    );
  t.same(withListener(main(true)), ['never-exits']);
  t.same(withListener(main(false), { ...main(true), pid: 102 }), ['signal-not-forwarded']);
});

t.test('no fix advises a setting that is already on', async (t) => {
  const fixOf = async (code, settings) => (await simulate(settings)).findings.find((each) => each.code === code).fix;
  const queue = (workarounds) => ({
    kind: 'queue',
    sites: { a: { messages: 400 } },
    messages: { keys: 1, failureRate: 0.6 },
    queue: { retention: '10s', sweep: '1s', attempts: 1, order: 'none' },
    consumer: { perMessage: '100ms' },
    workarounds,
  });
  const schedule = (more) => ({
    kind: 'schedule',
    year: 2026,
    sites: { a: { offset: '+3' } },
    schedule: { cron: '0 2 * * *', target: '04:00', outages: [{ from: '2026-12-20', for: '40d' }], ...more },
  });
  const crashing = (restart) => ({
    ...fixture({ crashAfter: 1 }),
    supervisor: { restart: { delay: '200ms', limit: 1, ...restart } },
    load: { requests: 9, interval: '100ms' },
  });
  const deploy = (stop, more) => ({
    ...fixture({ work: '40ms' }, { replicas: 2, ready: { timeout: '1s' } }),
    supervisor: { routingLag: '500ms', stop },
    load: { rate: '50/s', duration: '2s' },
    faults: [{ do: 'deploy', when: { at: '300ms' }, ...more }],
  });
  const bad = { to: { fixture: { neverStarts: true } } };
  const cases = [
    ['messages-expired', /durableCopy/, queue({}), queue({ durableCopy: true })],
    ['dead-letters', /putBack/, queue({}), queue({ putBack: 1 })],
    ['stale-keys', /sequenceCheck/, queue({}), queue({ sequenceCheck: true })],
    ['runs-missed', /catchUp/, schedule(), schedule({ catchUp: 'all' })],
    ['off-target', /own zone/, schedule(), schedule({ perSite: true })],
    ['gave-up', /set supervisor.restart.window/, crashing(), crashing({ window: '1m' })],
    ['backoff-cost', /resetAfter/, crashing(), crashing({ resetAfter: '1m' })],
    ['refused-while-routed', /with a pre-stop wait/, deploy({}), deploy({ preStop: '100ms' })],
    ['deploy-stalled', /unavailable at 0/, deploy({}, { ...bad, unavailable: 1 }), deploy({}, bad)],
  ];
  for (const [code, advice, off, on] of cases) {
    t.match(await fixOf(code, off), advice, code);
    t.notMatch(await fixOf(code, on), advice, `${code}, with the setting`);
  }
});
