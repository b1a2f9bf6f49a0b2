import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { BROWSER, openPage } from '../support/browser.js';
import { fixture } from '../support/check.js';
import { exitdrill, project, runDirs } from '../support/cli.js';
import { HOSTILE_EXPERIMENT } from '../support/hostile.js';
import { MIXED, SHORT_GRACE, suiteOf } from '../support/suite.js';

async function report(t, dir, commands, runs = [], options = {}) {
  for (const command of commands) await exitdrill(dir, command);
  await exitdrill(dir, ['report', ...runs]);
  return openPage(t, pathToFileURL(join(dir, 'results/report.html')).href, options);
}

const texts = async (page, selector) => (await page.locator(selector).allTextContents()).map((text) => text.trim());

t.test('a run: totals lead to requests, and the pointer and the keyboard give detail and zoom', BROWSER, async (t) => {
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
  await page.focus('.requests td button');
  await page.keyboard.press('0');
  t.same(await texts(page, '.tick'), whole);

  const { x, y, width } = await page.locator('.canvas').boundingBox();
  await page.mouse.move(x + width / 2, y + 150);
  await page.mouse.down();
  await page.mouse.move(x + width - 5, y + 150);
  await page.mouse.up();
  t.ok(Number.parseInt((await texts(page, '.tick'))[0], 10) >= 145, 'a drag shows the second half');
});

t.test('a suite opens worst first, and any two of its runs can share an axis', BROWSER, async (t) => {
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

t.test('on a phone, in the dark, nothing runs off the side; print is light', BROWSER, async (t) => {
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

t.test('a sweep keeps its order, and a check says what it did not try', BROWSER, async (t) => {
  const dir = suiteOf(t, { x: {} });
  const sweep = await report(t, dir, [['sweep', 'x', '--sim', '--vary', 'supervisor.stop.grace=50ms,100ms,500ms']]);
  t.same(await texts(sweep, '.overview th a'), ['50ms', '100ms', '500ms']);
  const check = await report(t, dir, [['check', '--', ...fixture('in-flight-lost.mjs')]]);
  t.match(await check.textContent('h1'), /fail.*check .*in-flight-lost.mjs/);
  t.same(await texts(check, '.findings code'), ['in-flight-lost']);
  t.match(await check.textContent('.not-tried'), 'second-signal: it would only show in-flight-lost again');
});

t.test('a long run is binned, and keeps its failures up to the limit', BROWSER, async (t) => {
  const long = { worker: { fixture: { crashAfter: 3000 } }, load: { rate: '10000/s', duration: '4s' }, faults: [] };
  const page = await report(t, suiteOf(t, { long }), [['run', '--sim']]);
  await page.click('.total.dropped');
  t.same([await page.locator('.requests tbody tr').count(), await page.locator('.request.answered').count()], [200, 0]);
  t.match(await page.textContent('p.note'), /counted in bins of .* failures beside a sample/);
  t.match(await page.textContent('.requests header'), /^5,000 of [\d,]+ dropped requests/);
  await page.click('[data-action=more]');
  t.equal(await page.locator('.requests tbody tr:nth-child(201) :focus').count(), 1);
  await page.click('.total.answered');
  const counts = await texts(page, '.requests td:nth-child(3)');
  t.equal(
    counts.reduce((sum, count) => sum + Number(count), 0).toLocaleString('en'),
    await page.textContent('.total.answered b'),
  );
});

t.test('text from users and workers stays text', BROWSER, async (t) => {
  const page = await report(t, suiteOf(t, { '<b>x': JSON.stringify(HOSTILE_EXPERIMENT) }), [['run']]);
  t.same([await page.locator('img').count(), await page.title()], [0, 'fail: <b>x · exitdrill']);
  for (const selector of ['.description', 'pre', '.logged text'])
    t.match((await texts(page, selector))[0], '</script><img src=x');
});

t.test('the log round a stop is kept, beside the requests that were lost', BROWSER, async (t) => {
  const script = `require('http').createServer((_, r) => { console.log('a\\nb\\nc\\nd'); setTimeout(() => r.end(), 50); }).listen(process.env.PORT);
    process.on('SIGTERM', () => { console.error('pool closed', 'x'.repeat(400)); process.exit(1); })`;
  const load = { rate: '200/s', duration: '3s' };
  const dir = project(t, {
    worker: { command: [process.execPath, '-e', script] },
    load,
    faults: [{ do: 'replace', when: { at: '1.5s' } }],
  });
  const page = await report(t, dir, [['run']]);
  t.match(readFileSync(join(runDirs(dir)[0], 'worker.log'), 'utf8'), /^\[\d\.\d{3}s\] pool closed/m);
  t.match(
    await page.textContent('.fold pre'),
    /lines left out.*pool closed x+… cut at 300 characters.*lines left out/s,
  );
  t.ok((await page.locator('.log-gap').count()) > 0);

  await page.locator('.story li', { hasText: 'stop signal' }).first().locator('a').press('Enter');
  t.equal(await page.locator('.requests:focus').count(), 1);
  await page.locator('.requests td button').first().click();
  t.match(await page.textContent('output'), /lost at [\d,.]+ ms/);
  t.match(await page.textContent('.detail pre'), 'pool closed');
  for (let step = 0; step < 14; step++) await page.click('[data-action=in]');
  t.equal(await page.locator('.request.chosen .cross').count(), 1, 'zoom stays on the request');
  const ticks = await texts(page, '.canvas > svg > .tick');
  t.same([ticks.length > 2, new Set(ticks).size], [true, ticks.length], 'and no label repeats');
  await page.click('[data-action=close]');
  t.equal(await page.locator('.story a:focus').count(), 1);
});

t.test('a small group of losses is listed and drawn beside a large one', BROWSER, async (t) => {
  const page = await report(t, t.testdir(), [['run', 'queue-edge-combined']]);
  await page.click('.total.rejected');
  t.match(await page.textContent('.requests header'), /^143 dead-lettered messages/);
  t.ok((await page.locator('.request.rejected .symbol').count()) > 0);
  await page.click('.total.dropped');
  t.match(await page.textContent('.requests header'), /^4,857 of 5,463 expired messages/);
  for (let step = 0; step < 13; step++) await page.click('[data-action=in]');
  t.match((await texts(page, '.tick')).join('|'), /^(\d d[\dhmins ]*\|?)+$/);
});

t.test('a tuning states its goal and answer, and a sweep the metrics that moved', BROWSER, async (t) => {
  const dir = suiteOf(t, { x: {} });
  const tune = (range) => ['tune', 'x', '--sim', '--vary', `supervisor.stop.grace=${range}`, '--goal', 'dropped=0'];
  const page = await report(t, dir, [tune('50ms..1s')]);
  t.match(await page.textContent('.search'), /smallest supervisor.stop.grace with dropped=0.*200ms/s);
  t.match(await texts(page, '.overview .verdict'), [/missed/, /met/]);
  await exitdrill(dir, tune('1ms..9ms'));
  t.equal((await exitdrill(dir, ['report'])).exitCode, 1, 'one with no answer is no pass');

  const sweep = await report(
    t,
    dir,
    [['sweep', 'x', '--sim', '--vary', 'supervisor.stop.grace=50ms,100ms,500ms']],
    [],
    { viewport: { width: 360, height: 700 } },
  );
  t.match(
    await sweep.locator('.overview tbody tr').first().innerText(),
    /supervisor.stop.grace: 50ms.*graceKills 1.*stopMs 50/s,
  );
  for (const id of ['run-1', 'run-3']) await sweep.check(`[value=${id}]`);
  await sweep.goto('about:blank');
  await sweep.goBack();
  await sweep.locator('#pair #run-3').waitFor();
});

t.test('report NAME has the trend, and names runs that diff takes', async (t) => {
  const dir = suiteOf(t, { x: {} });
  await exitdrill(dir, ['run', '--sim']);
  const file = join(dir, 'experiments/x.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('500ms', '50ms'));
  await exitdrill(dir, ['run', '--sim']);
  await exitdrill(dir, ['report', 'x']);
  const [, good, bad] = /<h2>Trends.*exitdrill diff (\S+) ([^\s<]+)/s.exec(
    readFileSync(join(dir, 'results/report.html'), 'utf8'),
  );
  t.match(await exitdrill(dir, ['diff', good, bad]), { exitCode: 0 });
});

t.test('a drill that passes explains its losses, and a finding has the fixes by language', BROWSER, async (t) => {
  const page = await report(t, t.testdir(), [
    ['check', '--only', 'crash,plain', '--', ...fixture('in-flight-lost.mjs')],
  ]);
  const crash = page.locator('.overview tr', { hasText: 'crash' });
  t.match(await crash.textContent(), /The drill passes: 6 lost to the kill/);
  t.equal(await crash.locator('.symbol.dropped').count(), 0);
  t.match(await page.textContent('.findings .fold'), /Fixes by language.*Python.*Go/s);
});

t.test('a leak is drawn against requests, with its line, its limit and titled axes', BROWSER, async (t) => {
  const leak = {
    worker: { fixture: { work: '100ms', memoryPerRequest: '1MiB' } },
    supervisor: { memory: { limit: '1GiB' } },
    load: { clients: 6, duration: '8s' },
  };
  const page = await report(t, t.testdir({ 'leak.yaml': JSON.stringify(leak) }), [['run', 'leak.yaml', '--sim']]);
  t.match(await page.textContent('.memory figcaption'), /^Memory grows by 100 MiB for each 100 requests; .* 1,024 MiB/);
  t.same(await texts(page, '.memory .wide .lane'), ['Requests answered', 'Memory (MiB)']);
  for (const line of ['series', 'fit', 'limit'])
    t.equal(await page.locator(`.memory .wide .${line}`).count(), 2, `the ${line}, and its key`);
});
