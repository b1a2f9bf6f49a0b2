import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { SHIPPED_DIR } from '#harness/storage/files/catalog';
import { BROWSER, openPage } from '../support/browser.js';
import { exitdrill, exitdrillJson } from '../support/cli.js';

t.test('every shipped model meets its expectations and its baseline, without --sim, and says what it is', async (t) => {
  const dir = t.testdir();
  const { document } = await exitdrillJson(dir, ['run', join(SHIPPED_DIR, 'queues'), '--require-baseline']);
  t.same(
    document.runs.filter(({ verdict, model, world }) => verdict !== 'pass' || !model || world !== 'simulated'),
    [],
  );
  t.same((await exitdrillJson(dir, ['report'])).document.runs, document.runs);
  t.match(
    (await exitdrill(dir, ['diff', 'queue-central', 'queue-edge'])).stdout,
    /queue-edge \(model\).*enqueueMs +106.4 +17.5 +better/s,
  );
});

t.test('sweep and tune take a model', async (t) => {
  const dir = t.testdir();
  t.match(
    (await exitdrill(dir, ['sweep', 'queue-edge-attempts', '--vary', 'queue.attempts=3,4'])).stdout,
    /\(model\).*3 +2350 +50 .*4 +2384 +16 /s,
  );
  const { document } = await exitdrillJson(dir, [
    'tune',
    'queue-edge-attempts',
    '--vary',
    'queue.attempts=1..12',
    '--goal',
    'deadLettered<=16',
  ]);
  t.equal(document.value, '4');
});

t.test('the report draws the backlog and the calendar', BROWSER, async (t) => {
  const dir = t.testdir();
  await exitdrill(dir, ['run', 'queue-edge-outage', 'schedule-berlin', 'schedule-zones']);
  await exitdrill(dir, ['report']);
  const page = await openPage(t, pathToFileURL(join(dir, 'results/report.html')).href);
  t.same(await page.locator('#run-1 .lane').allTextContents(), ['Worker', 'Backlog (messages)', 'Messages: expired']);
  await page.click('.overview a[href="#run-2"]');
  await page.locator('#run-2 .drifted .on-bar').hover();
  t.equal(
    await page.textContent('#run-2 output'),
    'berlin: 03:00, moved by a clock change · 2026-03-29 00:00 UTC to 2026-10-25 00:00 UTC',
  );
  await page.click('#run-2 .total.rejected');
  t.match(await page.textContent('#run-2 .requests header'), /^210 /);
});
