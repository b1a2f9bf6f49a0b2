import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { parse } from 'yaml';
import { readExperimentFile } from '#harness/storage/files/read-experiment';
import { check, fixture } from '../support/check.js';
import { exitdrill, exitdrillJson, skippedAsDisturbed, unwrapped } from '../support/cli.js';

const CORRECT = [...fixture('in-flight-lost.mjs'), 'mended'];

t.test('a server that dies at the start has its last lines, its log and a hint about stdin', async (t) => {
  const script = "console.log('waiting for input'); process.stdin.resume()";
  const { stdout, exitCode } = await exitdrill(t.testdir(), ['check', '--', process.execPath, '-e', script]);
  t.equal(exitCode, 1);
  t.match(unwrapped(stdout), /│ waiting for input The whole log: \S+worker.log .*standard input is empty/);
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
