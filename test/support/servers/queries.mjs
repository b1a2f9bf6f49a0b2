// A BullMQ worker whose jobs each make a query. FAULT chooses how it goes wrong.
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'bullmq';
import pg from 'pg';
import { connection, NAME } from '../../../fixtures/bullmq/queue.mjs';
import { connectionString, TIME_LIMITS } from '../../../fixtures/servers/query.mjs';

const { FAULT, EXITDRILL_EFFECTS } = process.env;
const log = (verb, job) => appendFileSync(EXITDRILL_EFFECTS, `${verb} ${job.data.id}\n`);

const settings = { connectionString, ...(FAULT !== 'no-time-limit' && TIME_LIMITS) };
const db = FAULT === 'one-client' || FAULT === 'exits' ? new pg.Client(settings) : new pg.Pool(settings);
if (FAULT !== 'exits') db.on('error', console.error);
if (db instanceof pg.Client) await db.connect();

async function work(job) {
  log('start', job);
  await sleep(250);
  await db.query('SELECT 1');
  log('done', job);
}

const worker = new Worker(NAME, work, {
  connection: { ...connection, ...(FAULT === 'gives-up' && { retryStrategy: () => null }) },
  concurrency: 2,
  ...(FAULT === 'exits' && { lockDuration: 2000, stalledInterval: 1000 }),
});
worker.on('failed', (job) => job && log('failed', job)).on('error', console.error);
process.on('SIGTERM', () => process.exit(0));
// An idle process would end once it has no connection left.
setInterval(() => {}, 60_000);
await worker.waitUntilReady();
console.log('ready');
