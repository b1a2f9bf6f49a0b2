import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { ROOT } from './cli.js';

export const SERVICE_DIR = join(ROOT, 'fixtures/job-service');
export const PERIOD = '2026-01';

/** The service tells of a change only when it is asked. */
export async function until(look) {
  for (;;) {
    const seen = await look();
    if (seen) return seen;
    await sleep(20);
  }
}

/** A data folder, and a function that starts a service on it. All are gone after the test. */
export function serviceFolder(t, env = {}) {
  const data = mkdtempSync(join(tmpdir(), 'job-service-'));
  const started = [];
  t.teardown(async () => {
    for (const child of started) child.kill();
    await Promise.all(started);
    rmSync(data, { recursive: true, force: true, maxRetries: 3 });
  });
  const effectsFile = join(data, 'effects');
  const launch = (...args) => {
    const options = { reject: false, env: { EXITDRILL_EFFECTS: effectsFile, ...env } };
    started.push(
      execa(process.execPath, [join(SERVICE_DIR, 'dist/main.js'), '--data', data, '--port', '0', ...args], options),
    );
    return started.at(-1);
  };
  const logged = (verb) =>
    readFileSync(effectsFile, 'utf8')
      .split('\n')
      .filter((line) => line.startsWith(verb)).length;
  return { data, launch, logged, start: (...args) => clientOf(launch(...args)) };
}

async function clientOf(child) {
  const [url] = /http:\S+\d/.exec(await once(child.stdout, 'data'));
  const call = async (method, path, body, headers = {}) => {
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    const response = await fetch(url + path, {
      method,
      body: text,
      headers: { 'content-type': 'application/json', ...headers },
    });
    return { status: response.status, ...(await response.json()) };
  };
  const reaches = (id, holds) =>
    until(async () => {
      const job = await call('GET', `/jobs/${id}`);
      if (job.state === 'failed' && !holds(job)) throw new Error(job.error);
      return holds(job) && job;
    });
  const download = async ({ output }) => Buffer.from(await (await fetch(url + output)).arrayBuffer());
  const submit = (type, params) => call('POST', '/jobs', { type, period: PERIOD, ...params });
  const finish = async (type, params) => reaches((await submit(type, params)).id, ({ state }) => state === 'done');
  return { url, child, call, submit, reaches, finish, download };
}
