import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { BROWSER, openPage } from '../support/browser.js';
import { scriptedMailServer, serviceFolder } from '../support/job-service.js';

t.test('the panel starts a job, shows it live, and works the three controls', BROWSER, async (t) => {
  const service = await serviceFolder(t).start('--sample', '2000');
  const page = await openPage(t, service.url, {
    allowed: /^(http:\/\/127\.0\.0\.1:|data:)/,
    viewport: { width: 380, height: 800 },
  });
  const row = page.locator('li').first();
  const press = async (name, state) => {
    await page.getByRole('button', { name }).first().click();
    await row.locator('.state').getByText(state, { exact: true }).waitFor();
  };
  const progress = () => row.locator('progress').evaluate(({ value }) => value);

  await page.getByLabel('Period').waitFor();
  await press('Start', 'running');
  await row.getByText(/render/).waitFor();
  t.match(await row.locator('.facts').textContent(), /^\d+ of 2,000 · started .* · heartbeat [\d.]+ s ago · query/);

  await press('Pause', 'paused');
  const pausedAt = await progress();
  t.same(
    [
      pausedAt % 25,
      await row.getByRole('link').isVisible(),
      await row.getByRole('button', { name: 'Pause' }).isDisabled(),
    ],
    [0, true, true],
  );
  await press('Resume', 'running');
  await page.waitForFunction((from) => document.querySelector('progress').value > from, pausedAt);
  page.once('dialog', (dialog) => t.match(dialog.message(), 'is deleted') && dialog.accept());
  await press('Cancel', 'cancelled');
  t.equal(await row.locator('button:enabled').count(), 0);

  await page.getByLabel('Job', { exact: false }).first().selectOption('import');
  const csv = 'number,customer,email,amount\nA-1,x,a@example.com,1';
  await page.locator('[type=file]').setInputFiles({ name: 'a.csv', mimeType: 'text/csv', buffer: Buffer.from(csv) });
  await press('Start', 'done');
  t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
  await page.close();
});

/** Chromium logs each 4xx as an error, which `openPage` would fail on. */
async function openPanel(t, service, options) {
  const page = await openPage(t, service.url, { allowed: /^(http:\/\/127\.0\.0\.1:|data:)/, ...options });
  page.removeAllListeners('console');
  await page.locator('[name=period]').waitFor();
  return page;
}

t.test('a double click mails once, the period stays as typed, and a corrected file is sent', BROWSER, async (t) => {
  const service = await serviceFolder(t).start('--sample', '3');
  const page = await openPanel(t, service);
  const start = page.getByRole('button', { name: 'Start' });
  await page.selectOption('[name=type]', 'mail');
  await start.dblclick({ delay: 60 });
  await page.locator('li.done .warnings').getByText('No mail leaves').waitFor();
  t.equal((await service.call('GET', '/jobs/2')).status, 404);

  await page.fill('[name=period]', '2026-03');
  await page.selectOption('[name=type]', 'import');
  t.equal(await page.inputValue('[name=period]'), '2026-03');
  const file = join(t.testdir({ 'a.csv': 'number;customer;email;amount\nA-1;x;;1.250' }), 'a.csv');
  await page.setInputFiles('[type=file]', file);
  await start.click();
  await page.locator('#refusal').getByText('Line 2').waitFor();
  writeFileSync(file, 'number;customer;email;amount\nA-1;x;;1.250,00');
  await start.click();
  await page.locator('#refusal').getByText('Choose it again').waitFor();
  await page.setInputFiles('[type=file]', file);
  await start.click();
  await page.locator('li.done').nth(1).waitFor();
  t.equal(await page.locator('#refusal').isVisible(), false);
  await page.close();
});

t.test('a mail in doubt is shown, before its repeat and after it', BROWSER, async (t) => {
  const smtp = await scriptedMailServer(t, [250, 'drop', 250]);
  const page = await openPanel(t, await serviceFolder(t).start('--sample', '2', '--smtp', smtp.url));
  await page.selectOption('[name=type]', 'mail');
  await page.getByRole('button', { name: 'Start' }).click();
  t.match(await page.textContent('li.failed'), /failed, 1 in doubt.*Şişli Çiçekçisi \(F-00002\) may have arrived/s);
  await page.getByRole('button', { name: 'Resume' }).click();
  t.match(await page.textContent('li.incomplete'), /done, 1 in doubt.*Sent again to Şişli Çiçekçisi/s);
  await page.close();
});

t.test('in Turkish, a frozen service is shown as silent until it is back', BROWSER, async (t) => {
  const service = await serviceFolder(t).start('--sample', '2000');
  const page = await openPanel(t, service, { locale: 'tr-TR' });
  await page.getByRole('button', { name: 'Başlat' }).click();
  await page.locator('li.running').waitFor();
  t.match(await page.textContent('li'), /ZIP içinde.*çalışıyor.*\/ 2\.000.*\d,\d sn önce/s);
  service.child.kill('SIGSTOP');
  await page
    .locator('li.silent')
    .waitFor()
    .then(() => page.locator('#offline').waitFor())
    .finally(() => service.child.kill('SIGCONT'));
  await page.locator('#offline').waitFor({ state: 'hidden' });
  await page.fill('[name=period]', '1999-01');
  await page.getByRole('button', { name: 'Başlat' }).click();
  await page.locator('#refusal').getByText('döneminde fatura yok').waitFor();
  await page.close();
});
