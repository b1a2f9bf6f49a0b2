import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { table } from '../harness/output/terminal/table.js';
import { packageFile } from '../harness/worlds/os/package-files.js';
import { CHROMIUM, launchChromium } from '../scripts/chromium.js';
import type { Benchmark } from './benchmark.js';
import { hasAll, inRounds, median } from './benchmark.js';

const TARGET_MS = 100;
const MOVES = 9;

/** From moving the first control of each shipped playground's experiments until the new result is painted. */
export const playground: Benchmark = async () => {
  if (!hasAll(CHROMIUM)) return true;
  const browser = await launchChromium();
  try {
    const rows: [name: string, tookMs: number][] = [];
    for (const lesson of ['process-managers', 'edge-queues']) {
      const page = await browser.newPage();
      await page.goto(pathToFileURL(packageFile(`dist/lessons/${lesson}.html`)).href);
      for (const name of await page.locator('#experiment option').allInnerTexts()) {
        await page.selectOption('#experiment', name);
        await page.locator('.result[aria-busy="false"]').waitFor();
        rows.push([name, median(await inRounds(MOVES, () => moveMs(page)))]);
      }
    }
    console.log(
      table(
        ['', 'ms'],
        rows.map(([name, tookMs]) => [name, tookMs.toFixed(0)]),
      ),
    );
    return rows.every(([, tookMs]) => tookMs <= TARGET_MS);
  } finally {
    await browser.close();
  }
};

const moveMs = (page: Page): Promise<number> =>
  page.evaluate(`new Promise((done) => {
    const control = document.getElementById('control-0');
    const beganMs = performance.now();
    new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => done(performance.now() - beganMs))))
      .observe(document.querySelector('.result'), { childList: true });
    control.value = (Number(control.value) + 1) % (control.length ?? Number(control.max) + 1);
    control.dispatchEvent(new Event('input', { bubbles: true }));
  })`);
