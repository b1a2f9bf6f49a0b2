import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findProgram } from '../harness/worlds/os/programs.js';
import { CHROMIUM, launchChromium } from '../scripts/chromium.js';
import { type Benchmark, exitdrill, medianMs, sets } from './benchmark.js';

const TARGET = { bytes: 5e6, openMs: 2000 } as const;

/** A million requests, of which crashes drop far more than a page lists one by one. */
const MILLION = sets(
  'load={rate: 10000/s, duration: 100s}',
  'worker.fixture={work: 40ms, crashAfter: 50000}',
  'expect=',
  'sim.expect=',
);

export const report: Benchmark = async (scratch) => {
  const [run] = await exitdrill(scratch, 'run', 'crash-immediate', '--sim', ...MILLION);
  const file = join(scratch, 'million.html');
  const writeMs = await medianMs(1, () => exitdrill(scratch, 'report', `${run?.dir}`, '--out', file));
  const { size } = statSync(file);
  console.log(
    `  ${run?.metrics.sent} requests, ${run?.metrics.dropped} dropped: ${(size / 1e6).toFixed(2)} MB, written in ${Math.round(writeMs)} ms`,
  );
  if (!findProgram(CHROMIUM)) {
    console.log(`  Skipped the time to open it: ${CHROMIUM} is not installed.`);
    return size < TARGET.bytes;
  }

  const browser = await launchChromium();
  try {
    const openMs = await medianMs(5, async () => {
      const page = await browser.newPage();
      await page.goto(pathToFileURL(file).href);
      await page.locator('.canvas .bin').first().waitFor();
      await page.screenshot();
      await page.close();
    });
    console.log(`  Opened, drawn and painted in ${Math.round(openMs)} ms (median of 5)`);
    return size < TARGET.bytes && openMs < TARGET.openMs;
  } finally {
    await browser.close();
  }
};
