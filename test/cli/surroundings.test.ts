/** Machines and folders that are not as they should be. */
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import t from 'tap';
import { CLI, exitdrill, project, ROOT, runDirs, unwrapped } from '../support/cli.js';
import { traced } from '../support/leftovers.js';

const QUICK = { worker: { fixture: { work: '10ms' } }, load: { burst: 2 } };
const NO_STACK = /\n\s+at /;

/** Runs a script in which `exitdrill` is the command, and checks that it leaves nothing and prints no stack. */
async function script(t, dir, text, wrapper = []) {
  const { env, leftovers } = traced(dir);
  const whole = `exitdrill() { "$NODE" "$CLI" "$@"; }; ${text}`;
  const result = await execa({
    cwd: dir,
    reject: false,
    all: true,
    env: { ...env, NODE: process.execPath, CLI },
  })`${[...wrapper, 'sh', '-c', whole]}`;
  t.same(await leftovers(), []);
  t.notMatch(result.all, NO_STACK);
  return { exitCode: result.exitCode, all: unwrapped(result.all) };
}

/** Mounts and network settings of the test's own, which need no root and touch nothing of the machine's. */
const PRIVATE = ['unshare', '--map-root-user', '--mount', '--net'];
const inPrivate = { skip: execaSync({ reject: false })`${PRIVATE} ip link set lo up`.failed && 'needs unshare and ip' };

t.test('several commands at once in one folder lose nothing', async (t) => {
  const dir = project(t, QUICK);
  await exitdrill(dir, ['run', '--sim', '--repeat', '20']);
  const runners = ['a', 'b', 'c'];
  const all = await Promise.all(
    [
      ...runners.map((runner) => ['accept', '--runner', runner]),
      ['accept', '--sim'],
      ['run', '--sim', '--repeat', '10'],
      ['prune', '--keep', '1'],
      ['prune', '--keep', '1'],
      ['report'],
      ['report'],
    ].map((args) => exitdrill(dir, args)),
  );
  // On a busy machine, or while a run is under way, inconclusive is the right answer.
  t.same(
    all.filter(({ exitCode }) => exitCode !== 0 && exitCode !== 3).map(({ all }) => all),
    [],
  );
  const baseline = JSON.parse(readFileSync(join(dir, 'results/baselines/x.json'), 'utf8'));
  t.same(
    Object.keys(baseline.real?.runners ?? {}).sort(),
    runners.filter((_, index) => all[index].exitCode === 0 && !/no\s+range\s+was\s+recorded/.test(all[index].all)),
  );
  t.ok(baseline.simulated);
  t.match(readFileSync(join(dir, 'results/report.html'), 'utf8'), /<\/html>\s*$/);
});

t.test('a disk that fills during a run', inPrivate, async (t) => {
  const dir = project(
    t,
    { ...QUICK, load: { rate: '500/s', duration: '20s', connections: 'keep-alive' } },
    { results: {} },
  );
  const mounted = 'ip link set lo up; mount -t tmpfs -o size=64k none results';
  t.match(await script(t, dir, `${mounted}; exitdrill run`, PRIVATE), {
    exitCode: 4,
    all: /could not be written.*no space left.*exitdrill prune/,
  });
});

t.test('a full disk leaves the baseline and the report as they were', inPrivate, async (t) => {
  const dir = project(t, QUICK, { results: { baselines: {} }, pages: {} });
  const { all } = await script(
    t,
    dir,
    `mount -t tmpfs -o size=4k none results/baselines; mount -t tmpfs -o size=4k none pages
     echo '<!doctype html> <html lang="en"><title>old · exitdrill</title>' > pages/x.html
     exitdrill accept --sim; cp results/baselines/x.json before.json
     echo 'sim: {startup: 1s}' > more.yaml; sed -i 's/^{/{include: ..\\/more.yaml, /' experiments/x.yaml
     exitdrill accept --sim; echo "code $?"; cmp before.json results/baselines/x.json && ls results/baselines
     exitdrill report -o pages/x.html; echo "code $?"; cat pages/*`,
    PRIVATE,
  );
  t.match(
    all,
    /x\.json could not be written.*no space left.* code 4 x\.json .*x\.html could not be written.* code 4 <!doctype.*old · exitdrill<\/title>$/,
  );
});

t.test('a read-only disk', inPrivate, async (t) => {
  const dir = project(t, QUICK, { results: {}, frozen: {} });
  const mounted = 'ip link set lo up; mount -t tmpfs -o ro none results; mount -t tmpfs -o ro none frozen';
  t.match(await script(t, dir, `${mounted}; exitdrill run`, PRIVATE), {
    exitCode: 2,
    all: /cannot be stored in results \(EROFS\).*--results/,
  });
  t.match(await script(t, dir, `${mounted}; TMPDIR=frozen exitdrill run --results other`, PRIVATE), {
    exitCode: 2,
    all: /frozen.*EROFS.*TMPDIR/,
  });
});

t.test('local ports that run out are not charged to the worker', inPrivate, async (t) => {
  const dir = project(t, { worker: { fixture: { work: '200ms' } }, load: { burst: 100 }, expect: { dropped: 0 } });
  const few = 'ip link set lo up; echo 40000 40059 > /proc/sys/net/ipv4/ip_local_port_range';
  t.match(await script(t, dir, `${few}; exitdrill run`, PRIVATE), {
    exitCode: 3,
    all: / 0 dropped.*could not send \d+ requests \(EADDRNOTAVAIL\)/,
  });
});

for (const [limit, replicas] of [
  [26, 1],
  [40, 1],
  [64, 24],
]) {
  t.test(
    `a limit of ${limit} descriptors, with ${replicas} replicas, gives a run or the cause, never a failure of the worker`,
    async (t) => {
      const { exitCode, all } = await script(
        t,
        project(t, { ...QUICK, worker: { ...QUICK.worker, replicas }, expect: { answered: 2 } }),
        `ulimit -n ${limit}; exitdrill run`,
      );
      t.match(`${exitCode} ${all}`, /^0 .*PASS|^[34] .*ulimit -n/);
    },
  );
}

t.test('a reader that stops early cuts nothing short', async (t) => {
  const dir = project(t, QUICK);
  await script(t, dir, '(exitdrill run --sim --repeat 30; echo $? > code) | true');
  t.same([readFileSync(join(dir, 'code'), 'utf8'), runDirs(dir).length], ['0\n', 30]);
});

t.test('a user who is not root, in a folder with spaces and Turkish letters', async (t) => {
  const top = mkdtempSync(join(tmpdir(), "Işık'ın çalışma $ğ "));
  t.teardown(() => rmSync(top, { recursive: true, force: true }));
  for (const path of ['package.json', 'dist/bin', 'harness/output/html', 'harness/output/timeline'])
    cpSync(join(ROOT, path), join(top, path), { recursive: true });
  const dir = join(top, 'İş');
  mkdirSync(join(dir, 'experiments'), { recursive: true });
  writeFileSync(
    join(dir, 'experiments/ölçüm İı.yaml'),
    JSON.stringify({ ...QUICK, faults: [{ do: 'kill', target: 'listener', when: { answered: 2 } }] }),
  );
  for (const folder of [top, dir]) chmodSync(folder, 0o777);
  const nobody = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const run = (...args) =>
    execa(process.execPath, [join(top, 'dist/bin/exitdrill.js'), ...args], {
      cwd: dir,
      ...nobody,
      env: { LANG: 'tr_TR.UTF-8' },
    });
  t.match(JSON.parse((await run('run', 'ölçüm İı', '--json')).stdout).runs, [
    { name: 'ölçüm İı', verdict: 'pass', metrics: { answered: 2 } },
  ]);
  await run('report');
  t.match(readFileSync(join(dir, 'results/report.html'), 'utf8'), 'ölçüm İı');
});
