import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { seededRandom } from '#harness/core/primitives/random';
import { METRICS } from '#harness/kinds/experiment/names';
import { BROWSER, openPage } from '../support/browser.js';
import { codes, exitdrill, exitdrillJson, project, ROOT } from '../support/cli.js';

const shipped = (lesson) => join(ROOT, 'dist/lessons', `${lesson}.html`);
const open = (t, file, hash = '', options = {}) =>
  openPage(t, pathToFileURL(file) + hash, { allowed: /^(file|data|blob):/, ...options });
const settled = (page) => page.locator('.result[aria-busy="false"]').waitFor({ state: 'attached' });
const count = (page, outcome) => page.locator(`[data-outcome="${outcome}"] b`).innerText();

async function shown(page) {
  await settled(page);
  return page.evaluate(() => ({
    counts: Object.fromEntries(
      [...document.querySelectorAll('[data-outcome]')].map((each) => [
        each.dataset.outcome,
        each.firstChild.textContent,
      ]),
    ),
    metrics: [...document.querySelectorAll('.result dd')].map((each) => each.textContent),
    findings: [...document.querySelectorAll('[data-code]')].map((each) => each.dataset.code),
  }));
}

for (const lesson of ['process-managers', 'edge-queues'])
  t.test(`${lesson}: the page's numbers are those of run --sim`, BROWSER, async (t) => {
    t.ok(statSync(shipped(lesson)).size < 1e6);
    const dir = t.testdir();
    const page = await open(t, shipped(lesson));
    const { playground } = JSON.parse(await page.locator('script').first().textContent());
    const draw = seededRandom(20);
    const written = (value, digits) =>
      typeof value === 'boolean'
        ? ['no', 'yes'][Number(value)]
        : (value?.toLocaleString('en', { minimumFractionDigits: digits }) ?? '–');
    for (const { name, controls, metrics } of playground.experiments.flatMap((each) => [each, each, each])) {
      const settings = controls.map(({ key, values }) => [key, values[Math.floor(draw() * values.length)].text]);
      const hash = new URLSearchParams([['experiment', name], ...settings]);
      await page.goto('about:blank');
      await page.goto(`${pathToFileURL(shipped(lesson))}#${hash}`);
      const { run } = await exitdrillJson(dir, [
        'run',
        name,
        '--sim',
        ...settings.flatMap((setting) => ['--set', setting.join('=')]),
      ]);
      const seen = await shown(page);
      t.ok(Object.keys(seen.counts).length >= 3);
      t.same(
        seen,
        {
          counts: Object.fromEntries(
            Object.keys(seen.counts).map((outcome) => [outcome, written(run.metrics[outcome])]),
          ),
          metrics: metrics.map((metric) => written(run.metrics[metric], METRICS[metric].digits)),
          findings: codes(run),
        },
        `${hash}`,
      );
    }
  });

t.test('the keyboard moves a slider, and the address keeps the state', BROWSER, async (t) => {
  const page = await open(t, shipped('process-managers'));
  t.match(await shown(page), { counts: { dropped: '6' }, findings: ['grace-too-short'] });
  await page.getByLabel('Grace period').press('End');
  t.match(await shown(page), { counts: { answered: '6' }, findings: { length: 0 } });
  await page.getByRole('button', { name: 'Türkçe' }).press('Enter');
  await page.waitForURL(/grace=500ms.*locale=tr/);
  await page.reload();
  t.equal(await count(page, 'answered'), '6');
  t.equal(await page.getByLabel('Kapanma süresi').getAttribute('aria-valuetext'), '500 ms');
});

t.test('a Turkish page has the description, the fix and the setting at fault in Turkish', BROWSER, async (t) => {
  const page = await open(t, shipped('process-managers'), '#locale=tr');
  t.match(await page.locator('.description').innerText(), 'sunucuya durması söylenir');
  t.match(await page.locator('.finding').innerText(), /en yavaş istekten uzun tutun\.\s+Ayrıntılar \(İngilizce\)$/);
  await page.locator('.finding summary').click();
  t.match(await page.locator('.finding [lang=en]').innerText(), /^The worker had 50 ms/);

  const hash = '#locale=tr&experiment=queue-edge-outage&workarounds.durableCopy=true';
  const withCopy = await open(t, shipped('edge-queues'), hash);
  const expired = await withCopy.locator('[data-code="messages-expired"]').textContent();
  t.match(expired, 'can expire again');
  t.notMatch(expired, 'bir kopya saklayın', 'a fix that does not fit the run is not given');

  const dir = project(t, { worker: { fixture: {} }, load: { rate: '10/s', duration: '1s' } });
  const vary = ['--vary', 'load.rate=10/s..10000/s', '--vary', 'load.duration=1s..9000s'];
  await exitdrill(dir, ['playground', 'x', '--locale', 'tr', ...vary]);
  const refused = await open(t, join(dir, 'playground.html'), '#load.rate=10000/s&load.duration=9000s');
  t.match(await refused.getByRole('alert').innerText(), /kullanılamaz\. Değiştirin: İstek hızı, Yük süresi/);
});

t.test('a prediction comes before each result, on a phone too', BROWSER, async (t) => {
  const page = await open(t, shipped('process-managers'), '#predict=1', { viewport: { width: 360, height: 700 } });
  await settled(page);
  t.equal(await page.locator('.result').innerHTML(), '');
  await page.locator('#guess').fill('2');
  await page.keyboard.press('Enter');
  t.match(await page.locator('.guess.wrong:focus').innerText(), 'Your prediction: 2. Result: 6.');
  t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.getByLabel('Grace period').press('End');
  await settled(page);
  t.equal(await page.locator('.result').innerHTML(), '');
});

t.test('a setting that takes too long is refused, and the next one plays', BROWSER, async (t) => {
  const dir = project(t, {
    worker: { fixture: {} },
    load: { rate: '1000/s', duration: '1s', headers: { Authorization: 'Bearer hunter2' } },
  });
  await exitdrill(dir, ['playground', 'x', '--vary', 'load.duration=1s..9000s']);
  t.notMatch(readFileSync(join(dir, 'playground.html'), 'utf8'), 'hunter2');
  const page = await open(t, join(dir, 'playground.html'));
  await page.getByRole('slider').press('End');
  t.match(await page.getByRole('alert').innerText(), /too long|a long time/);
  await page.getByRole('slider').press('Home');
  t.equal(await count(page, 'answered'), '1,000');
});

t.test('what a page could not play is refused when it is written', async (t) => {
  const dir = project(t, { worker: { command: ['app'] }, load: { burst: 1 } });
  for (const [args, message] of [
    ['x', /A playground runs the simulator/],
    ['abrupt --vary supervisor.stop.grase=1ms..2ms', /Did you mean "grace"/],
    ['abrupt --vary abrubt:load.burst=1..2', /Did you mean "abrupt"/],
    ['abrupt --vary supervisor.profile=docker,kubernetes', /changes other settings too/],
    ['abrupt --out experiments/x.yaml', /exists, and is not a page/],
    ['abrupt --predict droped', /Did you mean "dropped"/],
  ])
    t.match(await exitdrill(dir, ['playground', ...args.split(' ')]), { exitCode: 2, stderr: message }, args);
});

t.test('a copy of the shipped lessons regenerates by itself', async (t) => {
  const dir = t.testdir({ '.git': {} });
  cpSync(join(ROOT, 'dist/lessons'), dir, { recursive: true });
  const lessons = ['edge-queues.md', 'job-queues.md', 'process-managers.md', 'process-managers.tr.md'];
  t.match(await exitdrill(dir, ['lessons', '--check', ...lessons]), { exitCode: 0, stderr: /^$/ });
});

/** Holds back the page's workers, and takes over its clock. */
async function openWithHeldWorkers(t) {
  const page = await open(t, shipped('process-managers'));
  await page.clock.install();
  await page.addInitScript(() => {
    const Real = Worker;
    Object.assign(globalThis, { held: [], holds: 'start' });
    globalThis.Worker = class extends Real {
      constructor(url) {
        super(url);
        this.addEventListener('message', (event) => {
          if (!event.isTrusted || globalThis.holds !== (event.data === 'started' ? 'start' : 'answer')) return;
          event.stopImmediatePropagation();
          globalThis.held.push(() => this.dispatchEvent(new MessageEvent('message', { data: event.data })));
        });
      }
    };
  });
  await page.reload();
  return page;
}

t.test('a slow start does not count against the limit, and the page recovers from the limit', BROWSER, async (t) => {
  const page = await openWithHeldWorkers(t);
  const wait = async (ms, holds) => {
    await page.waitForFunction(() => globalThis.held.length > 0);
    await page.clock.fastForward(ms);
    await page.evaluate((next) => {
      globalThis.holds = next;
      globalThis.held.pop()();
    }, holds);
  };
  await wait(10_000, 'answer');
  await wait(0, 'answer');
  t.equal(await count(page, 'dropped'), '6');
  await page.getByLabel('Grace period').press('End');
  await wait(4000, 'answer');
  await page.getByRole('button', { name: 'Allow more time' }).click();
  await wait(10_000, 'nothing');
  t.equal(await count(page, 'answered'), '6');
});

t.test('what a link asks for and the page lacks is said', BROWSER, async (t) => {
  const hash = '#supervisor.stop.grace=9s&worker.fixture.shutdown=<b>&load.burst=2&worker.fixture.work=0.3s';
  const page = await open(t, shipped('process-managers'), hash);
  t.equal(await count(page, 'answered'), '6');
  t.same(await page.getByRole('alert').allInnerTexts(), [
    'The link asks for supervisor.stop.grace=9s, which this page does not offer. It is set to “500 ms” instead.',
    'The link asks for worker.fixture.shutdown=<b>, which this page does not offer. It is set to “graceful” instead.',
    'The link asks for load.burst=2, which this page does not offer.',
  ]);
  await page.getByLabel('Grace period').press('Home');
  t.equal(await page.getByRole('alert').count(), 0);
});

t.test('a phone shows the description, then the controls, then the result', BROWSER, async (t) => {
  const page = await open(t, shipped('process-managers'), '', { viewport: { width: 375, height: 667 } });
  await settled(page);
  t.match(await page.locator('.description').innerText(), 'A server is told to stop');
  t.match(await page.locator('.canvas').textContent(), 'Time since the start');
  const [controls, result] = await Promise.all(
    ['.controls', '.result'].map((each) => page.locator(each).boundingBox()),
  );
  t.ok(controls.y + controls.height <= result.y);
});

t.test('a prediction is of what the controls move, and a copy shows that nothing is lost', BROWSER, async (t) => {
  const hash = '#experiment=queue-edge-outage&workarounds.durableCopy=true&predict=1';
  const page = await open(t, shipped('edge-queues'), hash);
  await page.getByLabel('“Never applied”').fill('0');
  await page.keyboard.press('Enter');
  await page.locator('.guess.right').waitFor();
  t.match(await page.locator('[data-code="messages-expired"]').innerText(), 'In the end, every message was applied.');
  await page.locator('#experiment').selectOption('queue-edge-order');
  t.match(await page.locator('.prediction').innerText(), 'Stale keys');
});
