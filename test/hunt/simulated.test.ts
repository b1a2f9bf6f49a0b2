import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exitdrill, exitdrillJson, project, runDirs, unwrapped } from '../support/cli.js';

const withGrace = (grace) => ({
  worker: { fixture: { work: '300ms' } },
  supervisor: { stop: { grace } },
  load: { rate: '40/s', duration: '3s' },
  expect: { dropped: 0 },
});
const hunt = (dir, ...args) => exitdrillJson(dir, ['hunt', 'x', '--sim', '--budget', '2s', ...args]);

t.test('a counterexample is shrunk and saved, and fails until the setting is mended', async (t) => {
  const dir = project(t, withGrace('100ms'));
  const { exitCode, document } = await hunt(dir, '--save', 'found/deploy.yaml', '--set', 'load.timeout=7s');
  t.equal(exitCode, 1);
  t.match(document, { reasonCode: 'counterexample', saved: 'found/deploy.yaml' });
  t.match(document.hunt.counterexample, {
    faults: { length: 1, 0: { do: 'deploy' } },
    shrunk: true,
    repeats: { failed: 1, of: 1 },
  });
  t.ok(document.runs[0].metrics.sent < 20, 'with little of the load of 120 requests');
  t.equal(runDirs(dir).length, 1, 'one run is kept');
  t.match(readFileSync(join(dir, 'found/deploy.yaml'), 'utf8'), 'timeout: 7s');

  const again = () => exitdrillJson(dir, ['run', 'found/deploy.yaml', '--sim']);
  t.match(await again(), { exitCode: 1, run: { metrics: document.runs[0].metrics } });
  writeFileSync(join(dir, 'experiments/x.yaml'), JSON.stringify(withGrace('1s')));
  t.equal((await again()).exitCode, 0);
});

t.test('with none found, it says what was tried, and the report draws that', async (t) => {
  const dir = project(t, withGrace('1s'));
  const { exitCode, stdout } = await exitdrill(dir, ['hunt', 'x', '--sim', '--budget', '2s', '--save', 'found.yaml']);
  t.equal(exitCode, 0);
  t.match(unwrapped(stdout), /deploy \d+ \d+ ms.*may have been missed.*Not tried kills/);
  t.notMatch(stdout, /safe/i);
  t.same([runDirs(dir).length, existsSync(join(dir, 'found.yaml'))], [1, false]);
  t.equal((await exitdrill(dir, ['report', 'x'])).exitCode, 0);
  t.match(readFileSync(join(dir, 'results/report.html'), 'utf8'), /<h2>Hunt<.*deploy · \d+ moments.*<circle/s);
});

t.test('one seed gives one result, and another seed or shard gives another', async (t) => {
  const dir = project(t, withGrace('1s'));
  const moments = async (...args) => (await hunt(dir, ...args)).document.hunt.moments;
  const first = await moments();
  t.same(await moments(), first);
  t.notSame(await moments('--seed', '2'), first);
  const shards = [await moments('--shard', '1/2'), await moments('--shard', '2/2')];
  t.notSame(shards[0].slice(0, 3), shards[1].slice(0, 3));
});

t.test('a kill is used against dropped=0 only when it is asked for', async (t) => {
  const { exitCode, document } = await hunt(project(t, withGrace('1s')), '--faults', 'kill');
  t.match([exitCode, document.hunt.counterexample.faults], [1, [{ do: 'kill' }]]);
});

t.test('a burst that is over before a deploy could signal is met by a replace', async (t) => {
  const dir = project(t, {
    worker: { fixture: { work: '50ms', shutdown: 'abrupt' } },
    load: { burst: 6 },
    expect: { dropped: 0 },
  });
  t.match((await hunt(dir)).document.hunt.counterexample.faults, [{ do: 'replace' }]);
  t.equal((await hunt(dir, '--set', 'worker.fixture.shutdown=graceful')).exitCode, 0);
});

t.test('an error that loses requests misses a goal about something else', async (t) => {
  const dir = project(t, {
    worker: { fixture: { work: '50ms', shutdown: 'abrupt' } },
    load: { burst: 6 },
    expect: { graceKills: 0 },
  });
  t.match(await hunt(dir), { exitCode: 1, document: { reason: /in-flight-lost/ } });
  t.equal((await hunt(dir, '--set', 'expect.findings.ignore=[in-flight-lost]')).exitCode, 0);
});

t.test('a deploy of a release that gets no request is no moment', async (t) => {
  const dir = project(t, {
    worker: { fixture: { work: '30ms' } },
    load: { requests: 4, interval: '25ms' },
    faults: [{ do: 'deploy', to: { env: { RELEASE: '2' } }, when: { at: '0ms' } }],
    expect: { dropped: 0 },
  });
  t.match(await hunt(dir), { exitCode: 3, document: { reasonCode: 'too-little-tried' } });
});

t.test('without evidence, a hunt does not pass', async (t) => {
  const dir = project(t, withGrace('1s'));
  t.match(await hunt(dir, '--goal', 'answered=1'), { exitCode: 3, document: { reasonCode: 'missed-without-fault' } });
  t.match(await hunt(dir, '--set', 'worker.fixture.neverStarts=true'), { exitCode: 3 });
  t.match(await hunt(dir, '--budget', '500ms', '--set', 'load.rate=2000/s'), {
    exitCode: 3,
    document: { reasonCode: 'too-little-tried' },
  });
  t.match(await hunt(dir, '--set', 'supervisor.stop.preStop=5s', '--set', 'worker.fixture.shutdown=abrupt'), {
    exitCode: 3,
    document: { reason: /after the work had ended/ },
  });
  t.equal((await exitdrill(dir, ['report', runDirs(dir).at(-1)])).exitCode, 3, 'nor does its report');
});

t.test('bad input is refused before anything runs', async (t) => {
  const dir = project(t, withGrace('1s'));
  for (const [args, message] of [
    ['x --faults kil', /Did you mean "kill"/],
    ['x --faults db:kill', /"db" is not the worker or a service/],
    ['x --faults run', /takes its keys from the experiment/],
    ['x --budget 60', /--budget: 60 needs a unit/],
    ['x --save experiments/x.yaml', /already exists/],
    ['x --set expect=', /there is no goal/],
    ['x --set load.start=restarted', /load\.start.*sets aside/],
    ['queue-edge', /is a model/],
  ])
    t.match(await exitdrill(dir, ['hunt', '--sim', ...args.split(' ')]), { exitCode: 2, stderr: message }, args);
  t.notOk(existsSync(join(dir, 'results')));
});

t.test('a trigger can count the answers of one route', async (t) => {
  const experiment = {
    worker: { fixture: {} },
    load: { requests: 40, interval: '10ms', mix: { often: { weight: 9 }, rare: { path: '/rare' } } },
    faults: [{ do: 'stop', when: { answered: 2, route: 'rare' } }],
  };
  const dir = project(t, experiment);
  t.match((await exitdrillJson(dir, ['run', 'x', '--sim'])).run.routes, [{}, { route: 'rare', answered: 2 }]);
  t.match(await exitdrill(dir, ['validate', 'x', '--set', 'faults[0].when.route=rar']), {
    exitCode: 2,
    all: /Did you mean "rare"/,
  });
});
