import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { openPage } from '../support/browser.js';
import { fixture } from '../support/check.js';
import { exitdrill } from '../support/cli.js';
import { HOSTILE_EXPERIMENT } from '../support/hostile.js';
import { needs } from '../support/programs.js';
import { MIXED, SHORT_GRACE, suiteOf } from '../support/suite.js';

const CHROMIUM = needs('chromium');

async function report(t, dir, commands, runs = [], options = {}) {
  for (const command of commands) await exitdrill(dir, command);
  await exitdrill(dir, ['report', ...runs]);
  return openPage(t, pathToFileURL(join(dir, 'results/report.html')).href, options);
}

const texts = async (page, selector) => (await page.locator(selector).allTextContents()).map((text) => text.trim());

t.test('a run: totals lead to requests, and the pointer and the keyboard give detail and zoom', CHROMIUM, async (t) => {
  const page = await report(t, t.testdir(), [['run', 'memory-hard', '--sim']]);
  t.same(await texts(page, '.lane'), ['Worker', 'Requests', 'Latency (ms)', 'Reported memory (MiB)', 'Log']);
  t.same(await texts(page, '.total b'), ['24', '1', '0', '23']);
  t.same(
    [await page.locator('.request circle').count(), await page.locator('.request .cross').count()],
    [1, 23],
    'outcomes differ in shape',
  );

  await page.locator('.request').nth(2).hover();
  t.match(
    await page.textContent('output'),
    /^Request 3: dropped \(closed\) after 200.0 ms when the worker was killed for its memory/,
  );
  await page.click('.total.dropped');
  t.same([await page.locator('.requests tbody tr').count(), await page.locator('.request.faded').count()], [23, 1]);

  await page.focus('.canvas');
  for (const key of ['ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
  t.match(await page.textContent('output'), /^Request 3: /);
  const whole = await texts(page, '.tick');
  await page.keyboard.press('+');
  t.notSame(await texts(page, '.tick'), whole);
  await page.keyboard.press('0');
  t.same(await texts(page, '.tick'), whole);

  const { x, y, width } = await page.locator('.canvas').boundingBox();
  await page.mouse.move(x + width / 2, y + 150);
  await page.mouse.down();
  await page.mouse.move(x + width - 5, y + 150);
  await page.mouse.up();
  t.ok(Number.parseInt((await texts(page, '.tick'))[0], 10) >= 145, 'a drag shows the second half');
});

t.test('a suite opens worst first, and any two of its runs can share an axis', CHROMIUM, async (t) => {
  const page = await report(t, suiteOf(t, MIXED), [['run', '--sim']]);
  t.same(await texts(page, '.overview th a'), ['bad', 'idle', 'good']);
  t.same(await texts(page, '.findings code'), ['grace-too-short']);
  await page.click('.overview tr:last-child .counts a');
  t.equal(await page.locator('#run-3 .requests tbody tr').count(), 6);

  for (const id of ['run-1', 'run-3']) await page.check(`[value=${id}]`);
  t.same(await texts(page, '.differs :is(td, th)'), ['50ms', 'supervisor.stop.grace', '500ms']);
  await page.click('#run-1 [data-action=in]');
  t.same(await texts(page, '#pair #run-1 .tick'), await texts(page, '#pair #run-3 .tick'));
  await page.uncheck('[value=run-1]');
  t.same(await texts(page, 'section:last-child .run h3'), ['bad', 'idle', 'good']);
});

t.test('on a phone, in the dark, nothing runs off the side; print is light', CHROMIUM, async (t) => {
  const nights = [
    ['run', '--sim', ...SHORT_GRACE],
    ['run', '--sim', ...SHORT_GRACE],
  ];
  const page = await report(t, suiteOf(t, MIXED), nights, [], {
    viewport: { width: 360, height: 700 },
    colorScheme: 'dark',
  });
  t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  t.match(await texts(page, '.trend .remark'), [/^First bad run/, /^First bad run/]);
  const paper = () => page.evaluate(() => getComputedStyle(document.querySelector('.run')).backgroundColor);
  t.not(await paper(), 'rgb(255, 255, 255)');
  await page.emulateMedia({ media: 'print' });
  t.equal(await paper(), 'rgb(255, 255, 255)');
});

t.test('a sweep keeps its order, and a check says what it did not try', CHROMIUM, async (t) => {
  const dir = suiteOf(t, { x: {} });
  const sweep = await report(t, dir, [['sweep', 'x', '--sim', '--vary', 'supervisor.stop.grace=50ms,100ms,500ms']]);
  t.same(await texts(sweep, '.overview th a'), ['50ms', '100ms', '500ms']);
  const check = await report(t, dir, [['check', '--', ...fixture('in-flight-lost.mjs')]]);
  t.match(await check.textContent('h1'), /fail.*check .*in-flight-lost.mjs/);
  t.same(await texts(check, '.findings code'), ['in-flight-lost']);
  t.match(await check.textContent('.not-tried'), 'second-signal: it would only show in-flight-lost again');
});

t.test('a long run is binned, and keeps its failures up to the limit', CHROMIUM, async (t) => {
  const long = { worker: { fixture: { crashAfter: 3000 } }, load: { rate: '10000/s', duration: '4s' }, faults: [] };
  const page = await report(t, suiteOf(t, { long }), [['run', '--sim']]);
  await page.click('.total.dropped');
  t.same(
    [await page.locator('.requests tbody tr').count(), await page.locator('.request.answered').count()],
    [5000, 0],
  );
  t.match(await page.textContent('p.note'), /counted in bins of .* failures after the first 5,000/);
  await page.click('.total.answered');
  const counts = await texts(page, '.requests td:nth-child(3)');
  t.equal(
    counts.reduce((sum, count) => sum + Number(count), 0).toLocaleString('en'),
    await page.textContent('.total.answered b'),
  );
});

t.test('text from users and workers stays text', CHROMIUM, async (t) => {
  const page = await report(t, suiteOf(t, { '<b>x': JSON.stringify(HOSTILE_EXPERIMENT) }), [['run']]);
  t.same([await page.locator('img').count(), await page.title()], [0, 'fail: <b>x · exitdrill']);
  for (const selector of ['.description', 'pre', '.logged text'])
    t.match((await texts(page, selector))[0], '</script><img src=x');
});
