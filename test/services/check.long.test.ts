import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { check as checkFromLibrary } from '#harness/index';
import { check } from '../support/check.js';
import { codes, exitdrillJson, project, server, skippedAsDisturbed } from '../support/cli.js';
import { LIST, ORDER, STORE, shop } from '../support/shop.js';

const SHOP = {
  services: { store: STORE },
  worker: { ...shop({ FAULT: 'needs-login' }), ready: { http: '/health' } },
  login: { method: 'POST', path: '/login', json: { password: 'open-sesame' }, keep: { token: 'body.token' } },
  load: { burst: 2, headers: { Authorization: 'Bearer {token}' }, mix: { browse: {}, order: ORDER } },
  audit: LIST,
};

t.test('check --experiment drills the write of a mix, behind its login, and what it saves runs', async (t) => {
  const dir = project(t, SHOP);
  const only = ['--only', 'stop-after-reply,crash-after-reply'];
  const { document } = await exitdrillJson(dir, ['check', '--experiment', 'x', ...only, '--save', 'saved']);
  if (skippedAsDisturbed(t, document.runs.map(({ reason }) => reason).join())) return;
  t.match(document, {
    verdict: 'pass',
    runs: [
      { name: 'control' },
      { name: 'stop-after-reply', metrics: { writesKept: 7, writesLost: 0 } },
      { name: 'crash-after-reply', metrics: { writesLost: 0, writesRepeated: 0 } },
    ],
  });
  t.match(document.notTried.join(), 'the other routes of the mix (browse)');
  const { run } = await exitdrillJson(dir, ['run', 'saved/stop-after-reply.yaml'], {
    env: { PASSWORD: 'open-sesame' },
  });
  t.match(run, { verdict: 'pass', metrics: { writesKept: 7 } });
});

t.test('the library checks an experiment that is an object', async (t) => {
  const load = { burst: 1, ...ORDER, path: '/orders?as=kept,lost&n={n}' };
  const experiment = { worker: shop(), load, audit: LIST };
  const summary = await checkFromLibrary({ experiment, only: ['stop-after-reply'], resultsDir: t.testdir() });
  t.same([summary.verdict, codes(summary)], ['fail', ['confirmed-write-lost']]);
});

t.test('check --effects works twice against the same outside state', async (t) => {
  const dir = t.testdir({ keys: '' });
  for (const round of [1, 2]) {
    const summary = await check(dir, ['--only', 'retry', '--effects'], [process.execPath, server('keyed.mjs'), 'keys']);
    if (skippedAsDisturbed(t, summary.reasons)) return;
    t.same([summary.verdict, summary.drill('retry').verdict, summary.found], ['pass', 'pass', []], `round ${round}`);
  }
  t.ok(new Set(readFileSync(join(dir, 'keys'), 'utf8').match(/^exitdrill-.+/gm)).size >= 12);
});
