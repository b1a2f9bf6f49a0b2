import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import t from 'tap';
import { buildProgram } from '#harness/cli/program';
import { planCheck } from '#harness/commands/check/plan';
import { runCheck } from '#harness/commands/check/run-check';
import { assertPassed, BadInputError, check } from '#harness/index';
import { CHECK_OPTIONS } from '#harness/kinds/shared/check-options';
import { readCheckOptions } from '#harness/library/check-options';
import { fixture } from '../support/check.js';
import { exitdrillJson, ROOT, skippedAsDisturbed } from '../support/cli.js';

const command = [...fixture('in-flight-lost.mjs'), 'mended'];

t.test('every option of the command is one of the library', async (t) => {
  const renamed = { header: 'headers', signal: 'stopSignal', results: 'resultsDir', json: 'signal' };
  const { options } = buildProgram(new AbortController().signal).commands.find((each) => each.name() === 'check');
  // The library prints nothing, and its result has all that these flags print or write.
  const names = options
    .filter(({ long }) => !['--verbose', '--junit', '--markdown'].includes(long))
    .map((option) => renamed[option.attributeName()] ?? option.attributeName());
  t.same([...Object.keys(CHECK_OPTIONS), 'signal'].sort(), ['command', ...names].sort());
  const headers = { A: 'b: c', Token: { fromEnv: 'TOKEN' }, Absent: undefined };
  t.hasStrict(readCheckOptions({ command: 'npm start', headers, routingLag: true, liveness: false }).request, {
    command: ['npm start'],
    headers: ['A: b: c', 'Token: {fromEnv: TOKEN}'],
    routingLag: '500ms',
    liveness: undefined,
  });
});

t.test('bad input names the option as the library spells it', async (t) => {
  const resultsDir = t.testdir({ 'control.yaml': '' });
  await t.rejects(check(), { name: 'BadInputError', message: /^options: is undefined/ });
  for (const [options, message] of [
    [{ command: undefined }, /^command: is missing/],
    [{ command: [] }, /^command: is empty/],
    [{ command: ['no-such-program'] }, /^command: .*no-such-program/],
    [{ header: {} }, /^header: is not an option of check\. Did you mean "headers"\?/],
    [{ headers: ['A: b'] }, /^headers: .*Give an object/],
    [{ headers: { A: { fromEnv: 'NOT_SET_ANYWHERE' } } }, /^headers: the variable/],
    [{ signal: 'SIGQUIT' }, /^signal: .*stopSignal/],
    [{ stopSignal: 'SIGTREM' }, /^stopSignal: "SIGTREM" is unknown/],
    [{ readyTimeout: '--soon' }, /^readyTimeout: "--soon"/],
    [{ routingLag: 'x' }, /^routingLag: /],
    [{ grace: 500 }, /^grace: is the number 500\. Give a duration with its unit/],
    [{ profile: 'dokcer' }, /^profile: .*"docker"/],
    [{ port: 70_000 }, /^port: /],
    [{ only: 'plain' }, /^only: .*an array of strings/],
    [{ only: ['stream'] }, /^only: the drill "stream" needs the option stream\. Add it\.$/],
    [{ ignore: ['nope'] }, /^ignore: "nope" is not a finding/],
    [{ save: resultsDir }, /^save: .*already exists/],
    [{ resultsDir: join(ROOT, 'Makefile') }, /^resultsDir: .*is not a folder/],
  ]) {
    const error = await check({ command, resultsDir, ...options }).catch((error) => error);
    t.match([error instanceof BadInputError, error.message], [true, message], String(message));
  }
});

t.test('so does a port that is taken', async (t) => {
  const holder = createServer().listen(0, '127.0.0.1');
  t.teardown(() => holder.close());
  await once(holder, 'listening');
  const result = await check({ command, port: holder.address().port, only: [], resultsDir: t.testdir() });
  t.match(result, { verdict: 'error', reason: /^control: port: port \d+ is already in use/ });
});

t.test("the result is the document of --json, and a failure shows the server's last lines", async (t) => {
  const dying = ['sh', '-c', 'echo no database; exit 1'];
  const dir = t.testdir();
  const result = await check({ command: dying, only: ['plain'], resultsDir: dir });
  const { document } = await exitdrillJson(dir, ['check', '--only', 'plain', '--', ...dying]);
  const shape = ({ runs, findings, ...rest }) => [
    Object.keys(rest),
    rest.version,
    rest.notTried,
    runs.map(Object.keys),
  ];
  t.same(shape(result), shape(document));
  t.throws(() => assertPassed(result), { message: /^FAIL check: .*│ no database\n.*The run's folder: .*-control-/s });
});

t.test('an aborted check cannot pass', async (t) => {
  const resultsDir = t.testdir();
  const interrupted = { verdict: 'inconclusive', reasonCode: 'interrupted' };
  t.match(await check({ command, resultsDir, signal: AbortSignal.abort() }), interrupted);

  const abort = new AbortController();
  const observer = { started: () => undefined, drilled: () => abort.abort(), summarised: () => {} };
  const plan = planCheck(readCheckOptions({ command, only: ['plain'] }).request);
  const summary = await runCheck(plan, { resultsDir, signal: abort.signal, observer });
  if (!skippedAsDisturbed(t, summary.reason)) t.match(summary, interrupted, 'between two drills');
});
