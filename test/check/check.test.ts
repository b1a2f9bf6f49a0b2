import t from 'tap';
import { fixture } from '../support/check.js';
import { unwrapped } from '../support/cli.js';
import { check, exitdrill, skippedAsDisturbed } from '../support/recorded.js';

const CORRECT = [...fixture('in-flight-lost.mjs'), 'mended'];

t.test('a correct server passes the whole default set, and what was not tried is listed', async (t) => {
  const summary = await check(t.testdir(), [], CORRECT);
  if (skippedAsDisturbed(t, summary.reasons)) return;
  t.same([summary.exitCode, summary.found], [0, []]);
  t.same(
    summary.runs.filter(({ verdict }) => verdict !== 'pass').map(({ name, verdict }) => [name, verdict]),
    ['crash-main', 'start-together', 'crash-at-start'].map((name) => [name, 'skipped']),
  );
  t.equal(summary.runs.length, 18);
  t.match(summary.notTried.join(), /--stream.*--upgrade.*--routing-lag.*--liveness.*--effects/);
  t.match(summary.suggestions, [{ option: "--env 'DATA_DIR={dir}'" }, { option: '--routing-lag 500ms' }]);
});

t.test('a root cause is reported once, and the drills that it ruins are skipped', async (t) => {
  const { stdout, exitCode } = await exitdrill(t.testdir(), ['check', '--', ...fixture('in-flight-lost.mjs')]);
  t.equal(exitCode, 1);
  t.equal(stdout.match(/error in-flight-lost/g).length, 1);
  t.match(
    unwrapped(stdout),
    /6 drills skipped keep-alive-held, [\w ,-]+; for each, it would only show in-flight-lost again/,
  );
  t.match(stdout, /^Start\n +control .*^Running\n +memory .*^Stop\n +plain .*^Crash\n +crash .*To test more, add:/ms);
  t.match(stdout, /crash +PASS +1 answered, 6 lost to the kill, down for \d+ ms/);
  t.match(unwrapped(stdout), /Seen The worker died of SIGTERM .* Cause The worker does not drain.* Fix On the signal/);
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

t.test('a failed control skips every drill, with the reason', async (t) => {
  const { runs, exitCode } = await check(t.testdir(), [], fixture('fails-without-fault.mjs'));
  t.equal(exitCode, 1);
  t.same(
    new Set(runs.slice(1).map(({ verdict, reason }) => `${verdict}: ${reason}`)),
    new Set(['skipped: the control run did not pass, so nothing could be blamed on a fault']),
  );
});
