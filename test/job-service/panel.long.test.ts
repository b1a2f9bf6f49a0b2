import t from 'tap';
import { openPage } from '../support/browser.js';
import { serviceFolder } from '../support/job-service.js';
import { needs } from '../support/programs.js';

t.test('the panel starts a job, shows it live, and works the three controls', needs('chromium'), async (t) => {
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
  await press('Cancel', 'cancelled');
  t.equal(await row.locator('button:enabled').count(), 0);

  await page.getByLabel('Job', { exact: false }).first().selectOption('import');
  const csv = 'number,customer,email,amount\nA-1,x,a@example.com,1';
  await page.locator('[type=file]').setInputFiles({ name: 'a.csv', mimeType: 'text/csv', buffer: Buffer.from(csv) });
  await press('Start', 'done');
  t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
  await page.close();
});
