import root from 'tap';
import { CHROMIUM, launchChromium } from '#scripts/chromium';
import { needs } from './programs.js';

export const BROWSER = needs(CHROMIUM);

/** One for the whole test file. Each page has a context of its own, so they share no state. */
let browser: ReturnType<typeof launchChromium> | undefined;

function sharedBrowser() {
  if (!browser) root.teardown(async () => (await browser).close());
  browser ??= launchChromium();
  return browser;
}

/** A page that fails the test on any error, and on any request that `allowed` does not match. */
export async function openPage(t, url, { allowed = /^(file|data):/, ...options } = {}) {
  const page = await (await sharedBrowser()).newPage({ viewport: { width: 1280, height: 900 }, ...options });
  t.teardown(() => page.close());
  page.on('pageerror', (error) => t.fail(error.message));
  page.on('console', (message) => message.type() === 'error' && t.fail(message.text()));
  page.on('request', (request) => allowed.test(request.url()) || t.fail(`asked for ${request.url()}`));
  await page.goto(url);
  return page;
}
