import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { planCheck } from '#harness/commands/check/plan';
import { momentsInExchanges, momentsInFiles } from '#harness/commands/check/subjects/server/drills/shared/kill-moments';
import { ON_OWN_STATE, whyStateIsNotOwn } from '#harness/commands/check/subjects/server/drills/shared/own-state';
import { History } from '#harness/core/history/history';
import { check as checkForReal } from '../support/check.js';
import { codes, exitdrill, ROOT, readLines, runDirs } from '../support/cli.js';
import { experimentOf } from '../support/experiment.js';
import { ends, exits, judged, starts } from '../support/history.js';
import { needs } from '../support/programs.js';
import { check, skippedAsDisturbed } from '../support/recorded.js';

const starter = (way) => [process.execPath, join(ROOT, 'test/support/servers/starter.mjs'), way];
const OPTIONS = ['--env', 'DATA_DIR={dir}', '--ready-timeout', '3s'];

for (const [way, drill, exitCode, found, seen] of [
  ['refuses', 'start-together', 0, []],
  ['listens-and-waits', 'start-together', 0, []],
  ['refuses-while-migrating', 'start-together', 0, ['start-race'], /beside the other, it served/],
  ['serves-half-a-schema', 'crash-at-start', 1, ['stale-state-blocks-start'], /"create schema".*every request.*500/],
  ['retries', 'port-taken', 0, []],
  ['moves', 'port-taken', 1, ['alive-but-not-serving'], /did not listen there, but on \d+/],
])
  t.test(`${drill}: a server that ${way}`, async (t) => {
    const early = way === 'listens-and-waits' ? ['--ignore', 'ready-too-early'] : [];
    const summary = await check(t.testdir(), ['--only', drill, ...OPTIONS, ...early], starter(way));
    if (skippedAsDisturbed(t, summary.reasons)) return;
    t.same(
      [summary.exitCode, summary.found, summary.drill(drill).verdict],
      [exitCode, found, exitCode ? 'fail' : 'pass'],
    );
    if (seen) t.match(summary.findings[0].message, seen);
  });

t.test('a file that is open elsewhere keeps both drills from the state', async (t) => {
  const [dir, options] = [t.testdir(), ['--only', 'start-together,crash-at-start', '--save', 'saved', ...OPTIONS]];
  const { runs } = await check(dir, options, starter('two-places'));
  t.match(runs.slice(1), Array(2).fill({ verdict: 'skipped', reason: /keeps state in orders\.txt/ }));
  t.same(readdirSync(join(dir, 'saved')), ['control.yaml'], 'nor are they saved, for `run` to do the damage');
});

t.test('a window of one exchange with a service is hit in every run', needs('redis-server'), async (t) => {
  const experiment = { services: { db: { preset: 'redis' } }, worker: { command: starter('migrates-in-redis') } };
  const dir = t.testdir({ 'a.yaml': JSON.stringify({ ...experiment, load: { burst: 1, okStatus: 302 } }) });
  const { findings } = await checkForReal(
    dir,
    ['--experiment', 'a.yaml', '--only', 'start-together,crash-at-start', '--ready-timeout', '5s'],
    [],
  );
  t.match(findings, [
    { code: 'start-race', message: /orders-table exists/ },
    { code: 'stale-state-blocks-start', message: /after "db: SETNX orders-table"/ },
  ]);
});

function historyOf(...events) {
  const history = new History();
  for (const event of events.flat()) history.add(event);
  return history;
}
const changed = (atMs, label) => ({ type: 'data-changed', atMs, label });

t.test("the state must be the run's own", async (t) => {
  const wrote = changed(1, 'create db');
  const why = (events, env, inherited = {}) => whyStateIsNotOwn(historyOf(events), { command: ['a'], env }, inherited);
  t.equal(why([wrote]), undefined);
  t.match(why([]), /wrote nothing in \{dir\}/);
  t.match(why([wrote, { type: 'state-surveyed', atMs: 2, files: [], ports: [5432] }]), /port 5432/);
  t.match(why([wrote], [], { DATABASE_URL: 'postgres://db/shop' }), /^DATABASE_URL names/);
  t.equal(why([wrote], ['DATABASE_URL=sqlite://{dir}/db'], { DATABASE_URL: 'postgres://db/shop' }), undefined);
});

t.test('the suggestion names the variable that the script reads', async (t) => {
  const script = join(t.testdir({ 'server.js': 'open(process.env.SHOP_STATE_DIR)' }), 'server.js');
  t.equal(ON_OWN_STATE.suggests({ command: ['node', script] }, historyOf()).option, "--env 'SHOP_STATE_DIR={dir}'");
});

t.test('a kill falls before the longest pause first, and never at a read or in a burst', async (t) => {
  const files = [changed(0, 'create a'), changed(1, 'write a'), changed(9, 'create b'), changed(500, 'remove b')];
  t.same(momentsInFiles(historyOf(files)), [{ changes: 3 }, { changes: 4 }, { changes: 2 }]);
  const labels = ['connect', 'SELECT FROM locks', 'UPDATE locks', 'SELECT FROM done', 'CREATE'];
  const steps = labels.map((label, id) => ({ type: 'step', atMs: 20 + id, id, label: `db: ${label}` }));
  t.same(momentsInExchanges(historyOf(starts(0), starts(10, 30, 2), steps)), [{ exchanges: 3 }, { exchanges: 5 }]);
});

t.test('two copies that both fail are a race, unless they only share a second port', async (t) => {
  const bothSay = (line) =>
    judged(
      [
        [1, 2].map((generation) => [
          { type: 'spawned', atMs: 0, generation, pid: generation, replica: generation },
          { type: 'logged', atMs: 5, generation, line },
          exits(10, 1, generation),
          { type: 'copy-tried', atMs: 11, generation, round: 'together', result: 'exited' },
        ]),
        { type: 'start-failed', atMs: 11 },
        ends(12),
      ],
      { worker: { command: ['a'], replicas: 2 }, firstStart: { together: '1s' } },
      { errors: true },
    );
  t.same(codes(bothSay('Error: table exists')), ['start-race']);
  const unjudged = bothSay('bind: address already in use');
  t.notOk(codes(unjudged).includes('start-race'));
  t.not(unjudged.verdict, 'pass');
});

t.test('firstStart refuses what it cannot do', async (t) => {
  const refuses = (firstStart, message, more) =>
    t.throws(() => experimentOf({ worker: { command: ['a'] }, load: { burst: 1 }, firstStart, ...more }), { message });
  refuses({ together: '1s' }, /needs worker.replicas: 2/);
  refuses({ killAfter: { exchanges: 1 } }, /there is no service/);
  refuses({ killAfter: {} }, /either changes or exchanges/);
  refuses({ watch: true, portTaken: '1s' }, /cannot stand beside watch/);
  refuses({ portTaken: '1s' }, /Remove load.start/, { load: { burst: 1, start: '1s' } });
  const dir = t.testdir({ 'a.yaml': '{ worker: { fixture: {} }, load: { burst: 1 }, firstStart: { portTaken: 1s } }' });
  const { stdout, stderr } = await exitdrill(dir, ['run', '--sim', 'a.yaml']);
  t.match(stdout + stderr, /firstStart.*cannot be\s+simulated/s);
});

t.test('--env is laid over the section and the worker', async (t) => {
  const experiment = experimentOf({
    worker: { command: ['true'], env: { A: 'worker', B: 'worker', C: 'worker' } },
    load: { burst: 1 },
    check: { env: { B: 'section', C: 'section' } },
  });
  const { subject, target, drills } = planCheck({ command: [], experiment, env: ['C=first', 'C=x=y'] });
  const { worker } = subject.build(drills[0], target, subject.assumedTimings).settings;
  t.same(worker.env, { A: 'worker', B: 'section', C: 'x=y' });
  t.throws(() => planCheck({ command: ['true'], env: ['A'] }), { message: /^--env: .*NAME=VALUE/ });
});

t.test('--env reaches the server, with {dir} filled in and a secret masked', async (t) => {
  const dir = t.testdir();
  const env = ['GREETING=hello', 'API_TOKEN=s3cr3t-value', 'DATA_DIR={dir}'].flatMap((each) => ['--env', each]);
  await checkForReal(dir, ['--only', 'control', ...env], starter('greets'));
  const stored = (file) => readFileSync(join(runDirs(dir)[0], file), 'utf8');
  t.match(stored('worker.log'), 'hello *** true');
  t.notMatch(stored('experiment.yaml'), 's3cr3t');
});

t.test('a lock that is held in the working folder only through the start keeps the kill away', async (t) => {
  const server = (before) => `const fs = require('fs');
    fs.writeFileSync(process.env.DATA_DIR + '/keys', '');
    setTimeout(() => { ${before}; require('http').createServer((_, res) => res.end()).listen(process.env.PORT); }, 100);`;
  const surveyed = async (dir, before) => {
    await checkForReal(dir, ['--only', 'control', ...OPTIONS], [process.execPath, '-e', server(before)]);
    const lines = readLines(join(runDirs(dir).sort().at(-1), 'history.ndjson'));
    return whyStateIsNotOwn(historyOf(lines), { command: ['a'] }, {});
  };
  const dir = t.testdir({ data: {} });
  t.equal(await surveyed(dir, "fs.writeFileSync('app.log', '')"), undefined);
  t.match(await surveyed(dir, "fs.mkdirSync('busy'); fs.rmdirSync('busy')"), /^a file went from \/.* may be a lock/);
  t.match(await surveyed(dir, "fs.mkdirSync('data/busy'); fs.rmdirSync('data/busy')"), /^a file went from data /);
});
