import { launchChromium } from '#scripts/chromium';

/** A page that fails the test on any error, and on any request that `allowed` does not match. */
export async function openPage(t, url, { allowed = /^(file|data):/, ...options } = {}) {
  const browser = await launchChromium();
  t.teardown(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  page.on('pageerror', (error) => t.fail(error.message));
  page.on('console', (message) => message.type() === 'error' && t.fail(message.text()));
  page.on('request', (request) => allowed.test(request.url()) || t.fail(`asked for ${request.url()}`));
  await page.goto(url);
  return page;
}
