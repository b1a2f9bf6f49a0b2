import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exitdrill, exitdrillJson, readLines, runDirs, server, spawnExitdrill, unwrapped } from '../support/cli.js';
import { traced } from '../support/leftovers.js';
import { needs } from '../support/programs.js';

const STRACE = { ...needs('strace'), timeout: 200_000 };
const NOTES = [process.execPath, server('notes.mjs')];

const notes = (t, worker, settings = {}, files = {}) =>
  t.testdir({
    ...files,
    'x.yaml': JSON.stringify({
      worker: { command: NOTES, ...worker },
      load: { requests: 3, interval: '20ms', sequential: true, method: 'PUT', path: '/{id}' },
      audit: { http: '/', within: '100ms' },
      ...settings,
    }),
  });
const at = (side, label, action = {}) => ({
  faults: [{ do: 'kill', ...action, when: { step: { [side]: `disk: ${label}`, request: 2 } } }],
});
const afterTwo = (strict) => ({ faults: [{ do: 'power-loss', strict, when: { answered: 2 } }] });
const run = async (dir, ...args) => (await exitdrillJson(dir, ['run', 'x.yaml', ...args])).run;
const failed = ({ hunt }) =>
  hunt.steps.filter(({ outcome }) => outcome !== 'held').map((each) => `${each.outcome} ${each.side} ${each.label}`);

t.test('a rewrite in place is found and saved, on a copy of a folder whose path is built in', STRACE, async (t) => {
  const worker = { data: 'data', env: { FORM: 'in-place', DATA: 'data' } };
  const audit = { command: 'cat data/notes.json', within: '100ms' };
  const dir = notes(t, worker, { audit }, { data: { 'notes.json': '["old"]' } });
  const { env, leftovers } = traced(dir);
  const { exitCode, document } = await exitdrillJson(dir, ['hunt', 'x.yaml', '--steps', '--save', 'found.yaml'], {
    env,
  });
  t.same([exitCode, await leftovers()], [1, []]);
  t.same(failed(document), ['failed after disk: truncate notes.json', 'failed before disk: write notes.json']);
  t.match(document.reason, /^killed after `disk: truncate notes.json` and before `disk: write notes.json`: /);
  t.equal((await exitdrill(dir, ['run', 'found.yaml'])).exitCode, 1);
  t.equal((await exitdrill(dir, ['run', 'found.yaml', '--set', 'worker.env.FORM=safe'])).exitCode, 0);
  t.same(
    [readdirSync(join(dir, 'data')), readFileSync(join(dir, 'data/notes.json'), 'utf8')],
    [['notes.json'], '["old"]'],
  );
});

t.test('an answer before the point is delivered, and one after it is withheld', STRACE, async (t) => {
  const dir = notes(t, {}, at('before', 'create notes.json.new'));
  t.match(await run(dir), { verdict: 'pass', metrics: { dropped: 1, writesLost: 0 }, losses: [{ fellTo: 'kill' }] });
  t.match(await run(dir, '--set', 'worker.env.FORM=answers-first'), { metrics: { dropped: 0, writesLost: 1 } });
});

t.test('nothing from past the point reaches a service, or counts as an effect', STRACE, async (t) => {
  const services = {
    mirror: {
      command: [
        'sh',
        '-c',
        'mkdir $EXITDRILL_DIR/m; DATA=$EXITDRILL_DIR/m; unset MIRROR_PORT EXITDRILL_EFFECTS; export DATA; exec "$@"',
        'sh',
        ...NOTES,
      ],
    },
  };
  const invariants = { same: { command: 'test ! -e {dir}/notes.json || cmp {dir}/notes.json {dir}/m/notes.json' } };
  const settings = { services, invariants, ...at('before', 'create notes.json.new', { after: '300ms' }) };
  const dir = notes(t, { effects: true }, settings);
  const result = await run(dir);
  t.match(result, { verdict: 'pass', metrics: { dropped: 1, invariantsBroken: 0 } });
  const events = readLines(join(runDirs(dir)[0], 'history.ndjson'));
  t.equal(events.filter(({ type }) => type === 'effect').length, 2);
});

t.test('a state that cannot be rebuilt accuses nobody', STRACE, async (t) => {
  const dir = notes(t, { env: { FORM: 'in-place' } }, at('after', 'truncate notes.json'));
  t.match(await run(dir, '--set', 'worker.env.ELSEWHERE=last.txt'), {
    verdict: 'inconclusive',
    reason: /went on past the step, and changed \S+last.txt/,
  });
});

t.test('a power loss takes what was not synced', STRACE, async (t) => {
  const dir = notes(t, {}, afterTwo(false));
  const verdictOf = async (form, strict) =>
    run(dir, '--set', `worker.env.FORM=${form}`, '--set', `faults[0].strict=${strict}`);
  t.match(await verdictOf('no-sync', false), {
    verdict: 'fail',
    lostWrites: [{ fellTo: 'power-loss' }, { fellTo: 'power-loss' }],
    findings: [{ message: /2 when the power loss came/ }],
  });
  t.equal((await verdictOf('no-folder-sync', false)).verdict, 'pass');
  t.equal((await verdictOf('no-folder-sync', true)).verdict, 'fail');
  t.equal((await verdictOf('safe', true)).verdict, 'pass');
});

t.test('a worker that cannot read what a power loss left fails its hunt in time', STRACE, async (t) => {
  const command = `test -s {dir}/notes.json || test ! -e {dir}/notes.json && exec ${NOTES.join(' ')}`;
  const dir = notes(t, { command, env: { FORM: 'no-sync' } });
  const { exitCode, document } = await exitdrillJson(dir, [
    'hunt',
    'x.yaml',
    '--steps',
    '--faults',
    'power-loss',
    '--shard',
    '1/4',
  ]);
  t.match([exitCode, document.hunt.steps[0].failure], [1, { finding: 'stale-state-blocks-start', fix: /Sync a file/ }]);
  t.match(document.hunt.steps[0].failure.moment, /, with notes.json not synced$/);
});

t.test(
  'SQLite in WAL mode keeps its writes with FULL, and not with NORMAL',
  { ...STRACE, ...needs('python3') },
  async (t) => {
    const dir = notes(t, { command: ['python3', server('sqlite-notes.py')] }, afterTwo(false));
    t.match(await run(dir, '--set', 'worker.env.SYNCHRONOUS=FULL'), { verdict: 'pass' });
    t.match(await run(dir, '--set', 'worker.env.SYNCHRONOUS=NORMAL'), { verdict: 'fail', metrics: { writesLost: 2 } });
  },
);

t.test('writes through a mapping make the run inconclusive', { ...STRACE, ...needs('python3') }, async (t) => {
  const map = 'import mmap, sys; f = open(sys.argv[1], "w+b"); f.truncate(1); mmap.mmap(f.fileno(), 1)[0] = 1';
  const command = `python3 -c '${map}' {dir}/index; exec ${NOTES.join(' ')}`;
  t.match(await run(notes(t, { command, env: { FORM: 'no-sync' } }, afterTwo(false))), {
    verdict: 'inconclusive',
    reason: /index is not as the recorded calls left it. Writes through mmap/,
  });
});

t.test('an item is done twice if it is removed last, and lost if it is removed first', STRACE, async (t) => {
  const dir = t.testdir({
    'x.yaml': JSON.stringify({
      kind: 'jobs',
      worker: { command: [process.execPath, server('file-queue.mjs')] },
      enqueue: { command: 'mkdir {dir}/queue; cd {dir}/queue; touch 1 2 3', items: 3, start: 'before-workers' },
      deadline: '3s',
      quiet: '300ms',
      expect: { lost: 0, stuck: 0 },
    }),
  });
  const { document } = await exitdrillJson(dir, ['hunt', 'x.yaml', '--steps']);
  t.same(failed(document), ['failed before disk: remove queue/*']);
  const faults = 'faults=[{ do: kill, when: { step: { after: "disk: remove queue/*" }, nth: 2 } }]';
  t.match(await run(dir, '--set', 'worker.env.FORM=removes-first', '--set', faults), { metrics: { lost: 1 } });
});

t.test('without strace, a fault that needs it is skipped, and a hunt cannot pass', async (t) => {
  const dir = notes(t, {}, afterTwo(false));
  const env = { PATH: dir };
  const refused = await spawnExitdrill(dir, ['run', 'x.yaml'], { env });
  t.match([refused.exitCode, unwrapped(refused.stderr + refused.stdout)], [3, /SKIPPED.*Install the package strace/]);
  const hunted = await spawnExitdrill(dir, ['hunt', 'x.yaml', '--steps'], { env });
  t.match([hunted.exitCode, unwrapped(hunted.stdout)], [3, /Install the package strace/]);
});

t.test('a hunt names the files in {dir} that lie outside worker.data', STRACE, async (t) => {
  const dir = notes(t, { data: '{dir}/unused' });
  const { exitCode, document } = await exitdrillJson(dir, ['hunt', 'x.yaml', '--steps']);
  t.match([exitCode, document.hunt.notTried], [3, [/changes to \{dir\}\/notes.*outside worker\.data/]]);
});
