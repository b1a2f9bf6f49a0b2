import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Benchmark, usageOf } from './benchmark.js';

const TARGET_SECONDS = 30;
const [WRITES, PER_SECOND] = [100_000, 4_000];

/** Gives each order a random id and a cookie, and answers a read only with both. */
const SERVER = `
  const orders = new Set();
  require('node:http').createServer((request, response) => {
    if (request.method === 'POST') {
      const id = require('node:crypto').randomUUID();
      orders.add(id);
      return response.setHeader('Set-Cookie', 'order=' + id + '; Path=/').end(JSON.stringify({ id }));
    }
    const id = request.url.slice('/orders/'.length);
    response.statusCode = orders.has(id) && request.headers.cookie === 'order=' + id ? 200 : 404;
    response.end();
  }).listen(process.env.PORT, '127.0.0.1');`;

/** The time of the whole audit, with its default `within`, for writes that are known by the server's id. */
export const readBack: Benchmark = async (scratch) => {
  const file = join(scratch, 'read-back.yaml');
  writeFileSync(join(scratch, 'orders.cjs'), SERVER);
  const settings = {
    worker: { command: [process.execPath, 'orders.cjs'] },
    load: {
      duration: `${WRITES / PER_SECOND}s`,
      rate: `${PER_SECOND}/s`,
      connections: 'keep-alive',
      flow: [{ method: 'POST', path: '/orders', keep: { order: 'body.id' }, write: 'order' }],
    },
    audit: { each: '/orders/{order}' },
  };
  writeFileSync(file, JSON.stringify(settings));
  const { stdout, tookMs, megabytes } = await usageOf(scratch, ['run', file, '--json']);
  const [{ metrics, durationMs }] = JSON.parse(stdout).runs;
  const seconds = (tookMs - durationMs) / 1000;
  console.log(
    `  ${metrics.writesKept} kept; ${seconds.toFixed(1)} s beyond the load (target ${TARGET_SECONDS}); ${megabytes.toFixed(0)} MB`,
  );
  return metrics.writesKept === WRITES && seconds < TARGET_SECONDS;
};
