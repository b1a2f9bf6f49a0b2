import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { nameOfCommand, nameOfExperiment } from '#harness/commands/check/baseline/name';
import * as real from '../support/cli.js';
import { exitdrill } from '../support/recorded.js';

const FILE = 'results/baselines/check/node-stops-as-told.mjs.json';
const COMMAND = ['--', process.execPath, real.server('stops-as-told.mjs')];
const LOST = { code: 'in-flight-lost', drill: 'plain' };

function team(t, stops: string, accepted?: object[]) {
  const dir = t.testdir({ stops });
  const write = (file: string, text: string) => {
    mkdirSync(dirname(join(dir, file)), { recursive: true });
    writeFileSync(join(dir, file), text);
  };
  if (accepted) write(FILE, JSON.stringify({ version: 1, accepted }));
  const read = (file = FILE) => readFileSync(join(dir, file), 'utf8');
  return {
    dir,
    write,
    read,
    entries: () => JSON.parse(read()).accepted,
    async check(only: string, ...options: string[]) {
      const { stdout, exitCode } = await exitdrill(dir, ['check', '--json', '--only', only, ...options, ...COMMAND]);
      const result = JSON.parse(stdout);
      const errors = result.findings.filter(({ severity }) => severity === 'error');
      return { ...result, exitCode, errors: errors.map(({ code, acceptedBy }) => (acceptedBy ? `(${code})` : code)) };
    },
  };
}

t.test('an accepted error passes in every output', async (t) => {
  const { dir, check, read } = team(t, 'lose');
  t.match(await check('plain', '--accept'), { exitCode: 0, baseline: { file: FILE, written: true } });
  t.equal(read(), '{\n  "version": 1,\n  "accepted": [\n    { "code": "in-flight-lost", "drill": "plain" }\n  ]\n}\n');

  const files = ['--junit', 'own.xml', '--markdown', 'own.md'];
  const { stdout, exitCode } = await exitdrill(dir, ['check', '--only', 'plain', ...files, ...COMMAND]);
  t.equal(exitCode, 0);
  t.match(
    real.unwrapped(stdout),
    /plain PASS 6 dropped \(accepted\).* Accepted: - in-flight-lost, in plain: The worker/,
  );

  t.match(real.unwrapped(stdout), /Not tried: .*; what needs --stream, --upgrade, .*--profile docker/);
  t.notMatch(real.unwrapped(stdout), 'an open event stream');

  const outputs = ['--json', '--junit', 'junit.xml', '--markdown', 'summary.md'];
  const report = await real.exitdrill(dir, ['report', ...outputs], { env: { GITHUB_ACTIONS: 'true' } });
  t.equal(report.exitCode, 0);
  t.match(JSON.parse(report.stdout).findings, [{ ...LOST, acceptedBy: 'baseline' }]);
  t.match(report.stderr, /^::notice .*in-flight-lost is accepted/m);
  t.notMatch(report.stderr, '::error');
  t.match(read('junit.xml'), /failures="0".*in-flight-lost \(accepted by the baseline\)/s);
  t.match(read('summary.md'), '| in-flight-lost (accepted) |');
  t.same([read('own.xml'), read('own.md')], [read('junit.xml'), read('summary.md')], 'check writes what report does');
  t.match(read('own.md'), /^### Not tried\n\n- .*left out by --only/m);
  t.match(read('results/report.html'), /in-flight-lost<\/code> <small>in .*?, accepted by the baseline/);
});

t.test("a check that is refused leaves no earlier check's verdict in its files", async (t) => {
  const { dir, write, read } = team(t, 'drain');
  write('summary.md', '## ✅ exitdrill: pass\n');
  const { exitCode } = await real.exitdrill(dir, [
    'check',
    '--markdown',
    'summary.md',
    '--only',
    'nothing',
    ...COMMAND,
  ]);
  t.equal(exitCode, 2);
  t.match(read('summary.md'), /^## \S+ exitdrill: inconclusive.*The check stopped at an error/s);
});

t.test('a new error fails until it is accepted too', async (t) => {
  const { dir, check, write, entries } = team(t, 'lose', [{ ...LOST, note: 'ticket 12' }]);
  write('fragile', '');
  const failed = await check('plain,client-abort');
  t.same([failed.exitCode, failed.reason], [1, 'found abort-crashes']);
  t.same(failed.errors, ['(in-flight-lost)', 'abort-crashes']);
  t.match((await real.exitdrillJson(dir, ['report'])).document, { verdict: 'fail', reason: 'found abort-crashes' });

  t.equal((await check('client-abort', '--accept')).exitCode, 0);
  t.same(entries(), [
    { code: 'abort-crashes', drill: 'client-abort' },
    { ...LOST, note: 'ticket 12' },
  ]);
});

t.test('a mended error is gone', async (t) => {
  const { dir, check, entries } = team(t, 'drain', [LOST]);
  const mended = await check('plain');
  t.same([mended.exitCode, mended.gone, entries()], [0, [LOST], [LOST]]);
  t.same((await real.exitdrillJson(dir, ['report'])).document.gone, [LOST]);

  const elsewhere = await check('crash');
  t.same(elsewhere.gone, [], 'but not by the word of another drill');
  t.ok(elsewhere.notTried.includes('whether the accepted in-flight-lost is gone from plain'));

  await check('plain', '--accept');
  t.same(entries(), []);
});

t.test('an error that comes and goes stays accepted', async (t) => {
  const { check, write, entries } = team(t, 'drain drain lose', [LOST]);
  const result = await check('plain', '--accept');
  t.same([result.exitCode, result.gone, result.errors], [0, [], ['(in-flight-lost)']]);
  t.same(entries(), [{ ...LOST, intermittent: true }]);

  write('stops', 'drain');
  t.same((await check('plain', '--accept')).gone, []);
  t.same(entries(), [{ ...LOST, intermittent: true }]);
});

t.test('a code that only a harsher drill had is new in the ordinary stop', async (t) => {
  const result = await team(t, 'lose', [{ ...LOST, drill: 'steady-load', intermittent: true }]).check('plain');
  t.same([result.exitCode, result.errors], [1, ['in-flight-lost']]);
});

t.test('a check that shows too little accepts nothing', async (t) => {
  const { dir, check, write, read } = team(t, 'lose');
  t.match(await check('control', '--accept'), { exitCode: 0, baseline: { written: false } });
  t.notOk(existsSync(join(dir, FILE)));

  const text = JSON.stringify({ version: 1, accepted: [LOST, { code: 'fails-without-fault', drill: 'control' }] });
  write(FILE, text);
  const result = await check('plain', '--accept', '--path', '/broken');
  t.same([result.exitCode, result.baseline.written, result.gone, read()], [1, false, [], text]);
});

t.test('an inconclusive drill calls nothing gone, and leaves the file alone', async (t) => {
  const { dir, write, read } = team(t, 'lose');
  const [file, text] = [
    'results/baselines/check/node-quick.cjs.json',
    JSON.stringify({ version: 1, accepted: [LOST] }),
  ];
  write(file, text);
  write(
    'quick.cjs',
    "require('http').createServer((_, r) => r.end()).listen(process.env.PORT); process.on('SIGTERM', () => process.exit(0));",
  );
  const { stdout, exitCode } = await exitdrill(dir, [
    'check',
    '--accept',
    '--only',
    'plain',
    '--',
    process.execPath,
    'quick.cjs',
  ]);
  t.same([exitCode, read(file)], [3, text]);
  t.match(real.unwrapped(stdout), /whether the accepted in-flight-lost is gone from plain.* Nothing was accepted/);
});

t.test('a damaged file is bad input, also under --accept', async (t) => {
  const { dir, write, read } = team(t, 'drain');
  const holding = (entry) => JSON.stringify({ version: 1, accepted: [entry] });
  for (const [text, problem] of [
    ['', 'is not valid JSON'],
    ['{}', 'version is missing'],
    ['{\n<<<<<<< HEAD\n=======\n>>>>>>> main\n}', 'merge conflict on line 2'],
    ['{"version": 2}', 'Upgrade exitdrill'],
    [holding({ ...LOST, code: 'in-flight' }), 'accepted.0.code is "in-flight", which is not a finding'],
    [holding({ code: LOST.code }), 'accepted.0.drill is missing'],
  ]) {
    write(FILE, text);
    const { exitCode, stderr } = await real.exitdrill(dir, ['check', '--accept', ...COMMAND]);
    t.same([exitCode, read()], [2, text]);
    t.match(real.unwrapped(stderr), problem);
  }
});

t.test('experiments of one name in two folders have two files', async (t) => {
  const name = (file?: string) => nameOfExperiment({ name: 'api', file });
  t.same([undefined, 'api.yaml', join(process.cwd(), 'shop/api.yaml')].map(name), ['api', 'api', 'shop/api']);
  t.match(name('../a/drills/api.yaml'), /^api-[\da-f]{8}$/);
  t.not(name('../a/drills/api.yaml'), name('../b/drills/api.yaml'));
});

t.test("a command's file is named alike on every machine, and holds no secret", async (t) => {
  const name = (line: string, image?: string) => nameOfCommand({ command: line ? line.split(' ') : [], image }, []);
  t.equal(name('npm start'), 'npm-start');
  t.equal(name(`/opt/node/bin/node --max-old-space-size=512 ${process.cwd()}/api/index.js`), 'node-api-index.js');
  t.equal(name('env MODE=a node ./api/index.js'), 'node-api-index.js');
  t.equal(name('gunicorn --workers 4 --bind 127.0.0.1:{port} app:wsgi'), 'gunicorn-app-wsgi');
  t.equal(name('', 'registry.example:5000/shop/api:4f2a'), 'api');
  t.equal(name('api --password hunter2hunter2'), name('api --password another-secret'));
  t.match(name('api -k hunter2'), /^api-[\da-f]{8}$/);
  t.not(name('npm --prefix api start'), name('npm --prefix web start'));
});
