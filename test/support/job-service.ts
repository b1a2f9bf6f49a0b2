import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { SMTPServer } from 'smtp-server';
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

/** Gives the URL of a mail server with these handlers. */
export async function mailServer(t, handlers, onSocket = (_socket) => {}) {
  const smtp = new SMTPServer({
    disabledCommands: ['AUTH', 'STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    ...handlers,
  });
  const listener = smtp.on('error', () => {}).listen(0, '127.0.0.1');
  t.teardown(() => smtp.close());
  await once(listener.on('connection', onSocket), 'listening');
  return `smtp://127.0.0.1:${listener.address().port}`;
}

/** Each mail gets the next of `answers` after its content: a code, 'drop' or 'hold'. 'drop-early' comes before it. */
export async function scriptedMailServer(t, answers) {
  const messageIds = [];
  let socket: Socket;
  const handlers = {
    onRcptTo: (_address, _session, done) =>
      answers[0] === 'drop-early' ? answers.shift() && socket.destroy() : done(),
    async onData(mail, _session, done) {
      messageIds.push(/^Message-ID:\s+(.+)$/m.exec(await text(mail))[1]);
      const answer = answers.shift();
      if (answer === 'drop') socket.destroy();
      else if (answer !== 'hold')
        done(answer === 250 ? null : Object.assign(new Error('Not now'), { responseCode: answer }));
    },
  };
  return { messageIds, url: await mailServer(t, handlers, (newest) => (socket = newest)) };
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
