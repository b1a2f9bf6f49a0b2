/** Servers that were not written for exitdrill. Counts are [answered, dropped] of six. */
import { dirname } from 'node:path';
import t from 'tap';
import { fixture } from '../support/check.js';
import { server } from '../support/cli.js';
import { needs } from '../support/programs.js';
import { check, drillsAs, skippedAsDisturbed } from '../support/recorded.js';

const APPS = dirname(server('apps.py'));
const gunicorn = (...args) => ['gunicorn', '--chdir', APPS, '--bind', '127.0.0.1:{port}', ...args, 'apps:wsgi'];
const uvicorn = ['uvicorn', '--app-dir', APPS, '--port', '{port}', '--lifespan', 'off', 'apps:asgi'];
const nginx = ['sh', server('nginx.sh')];

const CASES = [
  ['gunicorn, one sync worker', gunicorn(), ['plain'], [1, 5], ['backlog-reset']],
  ['gunicorn, 8 threads', gunicorn('--threads', '8'), ['plain'], [6, 0], []],
  ['uvicorn', uvicorn, ['plain'], [6, 0], []],
  ['nginx, SIGTERM', nginx, ['plain'], [0, 6], ['response-truncated']],
  ['nginx, SIGQUIT', nginx, ['plain', '--signal', 'SIGQUIT'], [6, 0], []],
];

for (const [title, ...expected] of CASES) t.test(title, needs(title.split(',')[0]), drillsAs(...expected));

for (const [start, found] of [
  ['node', ['signal-not-forwarded']],
  ['exec node', []],
]) {
  t.test(`npm start, with "${start} server.js"`, async (t) => {
    const scripts = { start: `${start} "${fixture('in-flight-lost.mjs')[1]}" mended` };
    const summary = await check(
      t.testdir({ 'package.json': JSON.stringify({ scripts }) }),
      ['--only', 'plain,crash-main'],
      ['npm', 'start'],
    );
    if (skippedAsDisturbed(t, summary.reasons)) return;
    t.same([summary.counts('plain'), summary.found], [[6, 0], found]);
    t.match(summary.drill('crash-main'), { verdict: 'skipped', reason: 'only npm' });
  });
}

for (const [title, command, ...options] of [
  ['gunicorn', gunicorn('--threads', '8', '--workers', '2')],
  ['nginx', nginx, '--signal', 'SIGQUIT'],
]) {
  t.test(`${title} replaces its workers on SIGHUP, and loses nothing`, needs(title), async (t) => {
    const summary = await check(t.testdir(), ['--only', 'reload', '--reload', 'SIGHUP', ...options], command);
    if (skippedAsDisturbed(t, summary.reasons)) return;
    t.same([summary.drill('reload').verdict, summary.counts('reload')[1], summary.found], ['pass', 0, []]);
  });
}

t.test('idle connections that time out within the grace are a warning, with the delay', async (t) => {
  const command = [process.execPath, server('express.mjs'), 'close'];
  const summary = await check(t.testdir(), ['--only', 'keep-alive-held', '--grace', '30s'], command);
  if (skippedAsDisturbed(t, summary.reasons)) return;
  t.equal(summary.exitCode, 0);
  t.match(summary.findings, [
    { code: 'idle-connection-blocks-exit', severity: 'warning', message: /stayed up for [4-6]\S* s/ },
  ]);
});
