/** Takes docs/report.png afresh: node dist/scripts/screenshot.js */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execaNode } from 'execa';
import { packageFile } from '../harness/worlds/os/package-files.js';
import { launchChromium } from './chromium.js';

const results = mkdtempSync(join(tmpdir(), 'exitdrill-screenshot-'));
const browser = await launchChromium();
try {
  for (const command of ['run', 'report']) {
    await execaNode(packageFile('dist/bin/exitdrill.js'), [
      command,
      'graceful-50ms',
      'graceful-500ms',
      '--results',
      results,
    ]);
  }
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, deviceScaleFactor: 1.5 });
  await page.goto(pathToFileURL(join(results, 'report.html')).href);
  const [from, to] = await Promise.all(
    ['.differs', '.finding'].map((selector) => page.locator(selector).boundingBox()),
  );
  const top = (from?.y ?? 0) - 10;
  const clip = { x: 12, y: top, width: 1176, height: (to?.y ?? 0) + (to?.height ?? 0) + 10 - top };
  await page.screenshot({ path: packageFile('docs/report.png'), fullPage: true, clip });
} finally {
  await browser.close();
  rmSync(results, { recursive: true });
}
