import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { parse } from 'yaml';
import { readExperimentFile } from '#harness/storage/files/read-experiment';
import { check, fixture } from '../support/check.js';
import { exitdrill, exitdrillJson, server, skippedAsDisturbed, unwrapped } from '../support/cli.js';

const CORRECT = [...fixture('in-flight-lost.mjs'), 'mended'];
const fast = (...args) => [process.execPath, server('fast.mjs'), ...args];

t.test('a correct server passes the whole default set, and what was not tried is listed', async (t) => {
  const summary = await check(t.testdir(), [], CORRECT);
  if (skippedAsDisturbed(t, summary.reasons)) return;
  t.same([summary.exitCode, summary.found], [0, []]);
  t.same(
    summary.runs.map(({ verdict }) => verdict),
    Array(14).fill('pass'),
  );
  t.match(summary.notTried.join(), /--stream.*--upgrade.*--routing-lag.*--liveness.*--effects/);
});

t.test('a root cause is reported once, and the drills that it ruins are skipped', async (t) => {
  const { stdout, exitCode } = await exitdrill(t.testdir(), ['check', '--', ...fixture('in-flight-lost.mjs')]);
  t.equal(exitCode, 1);
  t.equal(stdout.match(/error in-flight-lost/g).length, 1);
  t.match(stdout, /second-signal +skipped +it would only show in-flight-lost again/);
  t.match(stdout, /crash +PASS +1 answered, 6 lost to the kill, down for \d+ ms/);
  t.match(unwrapped(stdout), /Seen The worker died of SIGTERM .* Cause It does not drain.* Fix On the signal/);
});

t.test('on a fast route, a drain is told from none, and what looks like both stays inconclusive', async (t) => {
  const dir = t.testdir();
  const plain = (...args) => check(dir, ['--only', 'plain,second-signal'], fast(...args));
  const all = [
    await plain('drains'),
    await plain('reraises'),
    await plain('dies'),
    await plain('exits'),
    await plain('exits', 'sync'),
  ];
  const [drains, reraises, dies, exits, exitsBetween] = all;
  if (skippedAsDisturbed(t, all.map(({ reasons }) => reasons).join())) return;
  t.same([drains.exitCode, drains.counts('plain')], [0, [6, 0]]);
  t.match(drains.notTried[0], 'held half sent');
  t.same([reraises.exitCode, reraises.found, reraises.counts('plain')], [0, [], [6, 0]]);
  t.equal(reraises.drill('second-signal').verdict, 'skipped');
  t.same([dies.exitCode, dies.found], [1, ['in-flight-lost']]);
  t.same([exits.exitCode, exits.found], [1, ['in-flight-lost']]);
  t.same([exitsBetween.exitCode, exitsBetween.found], [3, []]);
  t.match(exitsBetween.reason, /give --path a route that takes 100 ms or more.* For Node: app.get/);
});

t.test('--ignore lets a finding pass, and the output lists it and explains the losses', async (t) => {
  const options = ['--only', 'plain,crash-main', '--ignore', 'drain-deadline-too-short,orphan-left'];
  const { stdout, exitCode } = await exitdrill(t.testdir(), [
    'check',
    ...options,
    '--',
    ...fixture('drain-deadline-too-short.mjs'),
  ]);
  if (skippedAsDisturbed(t, stdout)) return;
  t.equal(exitCode, 0);
  t.match(unwrapped(stdout), /plain PASS 6 dropped \(allowed by --ignore\).*crash-main skipped/);
  t.match(unwrapped(stdout), 'Ignored: - drain-deadline-too-short (found in plain) - orphan-left (not found)');
});

t.test('a server with a pid file is stopped after each drill, so only a kill blocks its start', async (t) => {
  const summary = await check(
    t.testdir(),
    ['--only', 'keep-alive-idle,restart,crash,crash-main'],
    fixture('stale-state-blocks-start.mjs'),
  );
  if (skippedAsDisturbed(t, summary.reasons)) return;
  t.same(
    summary.runs.map(({ verdict }) => verdict),
    ['pass', 'pass', 'pass', 'fail', 'skipped'],
  );
  t.match(summary.findings, [{ code: 'stale-state-blocks-start', message: 'server.pid exists' }]);
});

t.test('a server that dies at the start has its last lines, its log and a hint about stdin', async (t) => {
  const script = "console.log('waiting for input'); process.stdin.resume()";
  const { stdout, exitCode } = await exitdrill(t.testdir(), ['check', '--', process.execPath, '-e', script]);
  t.equal(exitCode, 1);
  t.match(unwrapped(stdout), /│ waiting for input The whole log: \S+worker.log .*standard input is empty/);
});

t.test('a failed control skips every drill, with the reason', async (t) => {
  const { runs, exitCode } = await check(t.testdir(), [], fixture('fails-without-fault.mjs'));
  t.equal(exitCode, 1);
  t.same(
    new Set(runs.slice(1).map(({ verdict, reason }) => `${verdict}: ${reason}`)),
    new Set(['skipped: the control run did not pass, so nothing could be blamed on a fault']),
  );
});

t.test('--save writes experiments that run and accept take, and overwrites none', async (t) => {
  const dir = t.testdir();
  const options = ['--only', 'plain', '--save', 'drills', '--header', 'Authorization: {fromEnv: HOME}'];
  await check(dir, options, CORRECT);
  t.same(readdirSync(join(dir, 'drills')), ['control.yaml', 'plain.yaml']);
  t.match(parse(readFileSync(join(dir, 'drills/plain.yaml'), 'utf8')), {
    load: [{ burst: 6, headers: { Authorization: { fromEnv: 'HOME' } } }],
    expect: { findings: { absent: ['abort-blocks-exit'] } },
  });

  const accepted = await exitdrill(dir, ['accept', 'drills/plain.yaml']);
  if (skippedAsDisturbed(t, accepted.all)) return;
  const broken = await exitdrillJson(dir, ['run', 'drills/plain.yaml', '--set', 'worker.command[2]=faulty']);
  t.same([accepted.exitCode, broken.exitCode], [0, 1]);
  t.match(broken.run.reason, 'in-flight-lost was found, and should be absent');
  t.match(await check(dir, options, CORRECT), { exitCode: 2, reason: /control.yaml already exists/ });
});

t.test('bad options are refused by name, before anything starts', async (t) => {
  const dir = t.testdir();
  for (const [options, message] of [
    [['--grace', '50'], '--grace: 50 needs a unit'],
    [['--path', 'http://example.invalid/'], '--path: "http://example.invalid/" does not fit'],
    [['--header', 'Accept'], '--header: needs a colon'],
    [['--only', 'plian'], 'Did you mean "plain"?'],
    [['--ignore', 'orphan'], /--ignore: .* Did you mean "orphan-left"/],
    [['--reload', 'HOP'], '--reload: "HOP" is unknown'],
    [['--only', 'stream'], 'needs --stream PATH'],
  ]) {
    t.match(await check(dir, options, CORRECT), { exitCode: 2, reason: message }, options.join(' '));
  }
  t.match(await check(dir, [], ['no-such-program']), { exitCode: 2, reason: 'was not found on PATH' });
  t.notOk(existsSync(join(dir, 'results')));
});

t.test('check --from stops the server as the file says, and its saved drills follow the file', async (t) => {
  const dir = t.testdir({ 'app.json': '{"script": "a.js", "kill_timeout": 3000}' });
  const summary = await check(
    dir,
    ['--from', 'app.json', '--only', 'plain', '--save', 'drills'],
    [...fixture('in-flight-lost.mjs'), 'mended'],
  );
  if (skippedAsDisturbed(t, summary.reasons)) return;
  t.match(summary.findings, [{ code: 'in-flight-lost', message: 'died of SIGINT' }]);
  t.has(readExperimentFile(join(dir, 'drills/plain.yaml')).settings.supervisor.stop, { signal: 'SIGINT', grace: '3s' });
});
