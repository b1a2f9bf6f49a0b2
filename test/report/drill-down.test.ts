/** From a report's summary to the single request, and the same pages on a phone. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { BROWSER, openPage } from '../support/browser.js';
import { fixture } from '../support/check.js';
import { exitdrill, project, ROOT, server } from '../support/cli.js';
import { needs } from '../support/programs.js';
import { MIXED, suiteOf } from '../support/suite.js';

const PHONE = { viewport: { width: 375, height: 700 } };

async function report(t, dir, command, runs = []) {
  await exitdrill(dir, command);
  await exitdrill(dir, ['report', ...runs]);
  const page = await openPage(t, pathToFileURL(join(dir, 'results/report.html')).href, PHONE);
  t.equal(await widthUnfolded(page), 375, 'nothing runs off the side');
  return page;
}

const widthUnfolded = (page) =>
  page.evaluate(() => {
    for (const details of document.querySelectorAll('details')) details.open = true;
    return document.documentElement.scrollWidth;
  });

const texts = async (page, selector) => (await page.locator(selector).allTextContents()).map((text) => text.trim());

t.test('a timeout late in a long log has its route and its error, and more on demand', BROWSER, async (t) => {
  const script = `let n = 0; require('http').createServer((request, response) => {
    process.stdout.write(('INFO request ' + ++n + '\\n').repeat(30));
    if (n === 1500 || n === 1900) console.log('ERROR pool exhausted at ' + n); else response.end();
  }).listen(process.env.PORT)`;
  const dir = project(t, {
    worker: { command: [process.execPath, '-e', script] },
    load: { rate: '700/s', duration: '3s', timeout: '2s', mix: { browse: { path: '/a' }, pay: { path: '/b' } } },
  });
  const page = await report(t, dir, ['run']);
  t.ok(statSync(join(dir, 'results/report.html')).size < 1e6);
  t.ok((await page.locator('.loss-mark.dropped').first().boundingBox()).width >= 8, 'a few losses can be seen');

  await page.locator('.rows a').first().click();
  t.match(await page.textContent('.requests header'), /dropped requests?; (browse|pay)/);
  await page.click('.total.dropped');
  t.match(await texts(page, '.requests td:nth-child(2)'), Array(2).fill(/^(browse: GET \/a|pay: GET \/b)$/));
  await page.locator('.requests td button').first().click();
  t.match(await page.textContent('.detail pre'), /INFO request 1500\n.*ERROR pool exhausted at 1500/);
  const shown = () => page.locator('.detail time').count();
  t.equal(await shown(), 16);
  for (let count = 0; count < 4; count++) await page.click('[data-action=more-log]');
  t.equal(await shown(), 4096);
  t.equal(await widthUnfolded(page), 375);
});

t.test('lost writes, broken flows and invariants each have a tile that leads to them', BROWSER, async (t) => {
  const dir = project(t, {
    worker: { command: [process.execPath, server('carts.mjs')], env: { FAULT: 'late' } },
    load: {
      rate: '20/s',
      duration: '1500ms',
      flow: [
        { method: 'POST', path: '/carts', keep: { cart: 'body.id' } },
        { name: 'price', path: '/carts/{cart}/price' },
        { name: 'pay', method: 'POST', path: '/carts/{cart}/checkout', keep: { order: 'body.id' }, write: 'order' },
      ],
    },
    faults: [{ do: 'kill', when: { answered: 5, route: 'pay' } }],
    audit: { each: '/orders/{order}', within: '400ms' },
    invariants: { 'it holds': { command: ['true'] } },
  });
  const page = await report(t, dir, ['run']);
  const tile = (name) => page.locator('.total', { hasText: name });
  const rows = () => texts(page, '.requests tbody tr');
  for (const [name, row] of [
    ['lost write', /pay: POST .*answered.*its write was lost when the worker was killed/],
    ['broken flow', /dropped.*its flow broke here/],
  ]) {
    await tile(name).click();
    const count = Number(await tile(name).locator('b').textContent());
    t.ok(count > 0);
    t.same(
      (await rows()).map((text) => row.test(text)),
      Array(count).fill(true),
      name,
    );
  }
  await page.locator('.story li', { hasText: 'broke at price' }).first().locator('a').click();
  await page.locator('.requests td button').first().click();
  t.match(await texts(page, '.flow tbody tr'), [/step 1: POST \/carts.*answered/, /price: GET .*dropped/]);
  await tile('broken invariant').click();
  t.match(await page.textContent(':target'), /held.*it holds/);
});

t.test('of two runs, the failing one comes first', BROWSER, async (t) => {
  const page = await report(t, suiteOf(t, MIXED), ['run', '--sim'], ['good', 'bad']);
  t.same(await texts(page, '.run h3'), ['bad', 'good']);
  t.same(await texts(page, '.differs .set'), ['50ms', '500ms']);
});

t.test('only a finding that fails something is red', BROWSER, async (t) => {
  const isRed = (page, selector) =>
    page.locator(selector).evaluateAll((all) => all.map((each) => getComputedStyle(each).color === 'rgb(207, 46, 61)'));
  const check = (...options) => ['check', '--only', 'plain', ...options, '--', ...fixture('in-flight-lost.mjs')];
  const dir = suiteOf(t, { x: { ...MIXED.bad, expect: { findings: { present: ['grace-too-short'] } } } });
  t.same(await isRed(await report(t, dir, check()), '.chip, .severity'), [true, true, true]);
  const ignored = await report(t, dir, check('--ignore', 'in-flight-lost'));
  t.same(await isRed(ignored, '.chip, .severity'), [false, false, false]);
  t.match(await ignored.textContent('.findings h4'), 'ignored by --ignore');
  t.match(await ignored.textContent('.overview tr:has(.chip) .measured'), /exited in \d/i, 'as in the terminal');
  t.same(await isRed(await report(t, dir, ['run', '--sim']), '.severity'), [false]);
});

for (const [kind, command, options = {}] of [
  ['hunt', ['hunt', 'graceful-50ms', '--sim', '--budget', '2s', '--goal', 'dropped=0']],
  ['tune', ['tune', 'graceful-50ms', '--sim', '--vary', 'supervisor.stop.grace=50ms..1s', '--goal', 'dropped=0']],
  [
    'batch',
    [
      'check',
      '--batch',
      '--only',
      'crash',
      '--env',
      'FAULT=appends',
      '--',
      join(ROOT, 'fixtures/batch/invoices.sh'),
      '{dir}',
    ],
    needs('strace'),
  ],
  [
    'jobs',
    ['check', '--experiment', join(ROOT, 'fixtures/workers/redis-list.yaml'), '--only', 'stop-mid-item'],
    needs('redis-server'),
  ],
])
  t.test(
    `the report of ${kind} fits a phone, with an item chosen`,
    { skip: BROWSER.skip || options.skip },
    async (t) => {
      const page = await report(t, t.testdir(), command);
      await page.locator('.total').first().click();
      await page.locator('.requests td button').first().click();
      t.match(await page.textContent('.detail h4'), /^(Request|Round|Item) /);
      t.equal(await widthUnfolded(page), 375);
    },
  );
