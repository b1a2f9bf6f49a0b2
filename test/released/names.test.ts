/** The promise that nothing released is renamed or removed. Adding is free. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { CLI, exitdrill, ROOT, runDirs, spawnExitdrill } from '../support/cli.js';
import { until } from '../support/job-service.js';
import { LISTERS } from './names.js';
import { copyOfProject, V1 } from './project.js';

const { eventTypes, ...released } = JSON.parse(readFileSync(join(V1, 'names.json'), 'utf8'));

for (const [group, list] of Object.entries(LISTERS)) {
  t.test(group, async (t) => {
    const offered = new Set((await list(ROOT, copyOfProject(t))).map((pair) => pair.join(': ')));
    const promised = Object.entries(released[group]).flatMap(([subject, names]) =>
      names.split(' ').map((name) => `${subject}: ${name}`),
    );
    t.ok(promised.length > 0);
    t.same(
      promised.filter((name) => !offered.has(name)),
      [],
    );
  });
}

// The events of simulated runs are compared field by field above. No command lists the rest, so the bundle is searched.
t.test('event types', async (t) => {
  const files = readdirSync(dirname(CLI), { recursive: true }).filter((file) => file.endsWith('.js'));
  const code = files.map((file) => readFileSync(join(dirname(CLI), file), 'utf8')).join();
  t.same(
    eventTypes.split(' ').filter((type) => !code.includes(`"${type}"`)),
    [],
  );
});

t.test('exit codes', async (t) => {
  const dir = copyOfProject(t);
  for (const [line, exitCode] of [
    ['run web --sim', 0],
    ['run missed --sim', 1],
    ['run no-such-experiment', 2],
    ['run --no-such-option', 2],
    ['run skipped', 3],
  ])
    t.equal((await exitdrill(dir, line.split(' '))).exitCode, exitCode, line);

  const limited = ['-c', 'ulimit -f 0; exec "$@"', 'sh', process.execPath, CLI, 'run', 'web', '--sim'];
  t.equal((await execa('sh', limited, { cwd: dir, reject: false })).exitCode, 4, 'no file can be written');

  const before = runDirs(dir).length;
  const running = spawnExitdrill(dir, ['run', 'slow']);
  await until(() => runDirs(dir).length > before || running.exitCode !== null);
  running.kill('SIGINT');
  t.equal((await running).exitCode, 130, 'SIGINT');
});
