import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exitdrill } from '../support/cli.js';
import { needs } from '../support/programs.js';
import { checkWorker, experimentFile } from '../support/queue-workers.js';

t.test('an error can be ignored, accepted and saved', needs('redis-server'), async (t) => {
  const dir = t.testdir();
  const checked = (...options) =>
    checkWorker(dir, 'redis-list', 'stop-mid-item', '--env', 'FAULT=stays-connected', '--grace', '3s', ...options);
  t.match(await checked('--save', 'drills'), { shown: ['never-exits in stop-mid-item'], exitCode: 1 });
  t.match(readFileSync(join(dir, 'drills/stop-mid-item.yaml'), 'utf8'), /kind: jobs.*needsInFlight: true/s);
  t.equal((await exitdrill(dir, ['validate', 'drills'])).exitCode, 0);
  t.match(await checked('--ignore', 'never-exits'), { ignored: [{ drill: 'stop-mid-item' }], exitCode: 0 });
  t.match(await checked('--accept'), { baseline: { written: true }, exitCode: 0 });
  t.match(await checked(), { findings: [{ code: 'never-exits', acceptedBy: 'baseline' }], exitCode: 0 });
});

t.test('a command that makes no item fail is no pass', needs('redis-server'), async (t) => {
  const { verdict, reason } = await checkWorker(
    t.testdir(),
    'redis-list',
    'fail-while-stopping',
    '--fail-item',
    'true',
  );
  t.equal(verdict, 'inconclusive');
  t.match(reason, /logged no "failed ID"/);
});

t.test('an option that does not fit the subject is refused', async (t) => {
  const dir = t.testdir();
  for (const [args, message] of [
    [['--experiment', experimentFile('bullmq'), '--path', '/x'], /--path: does not apply to a queue worker/],
    [['--fail-item', 'true', '--', 'node'], /--fail-item: does not apply to a server/],
  ])
    t.match(await exitdrill(dir, ['check', ...args]), { exitCode: 2, stderr: message });
});
