// Stores the body of each request in Redis, with ioredis. FAULT chooses how it goes wrong.
import { text } from 'node:stream/consumers';
import Redis from 'ioredis';
import { serve } from '../../../fixtures/servers/service.mjs';

const { FAULT, REDIS_URL } = process.env;
const FAILS_FAST = { commandTimeout: 300, enableOfflineQueue: false, autoResendUnfulfilledCommands: false };
const OPTIONS = { defaults: {}, 'gives-up': { ...FAILS_FAST, retryStrategy: () => null } };
const redis = new Redis(REDIS_URL, OPTIONS[FAULT] ?? FAILS_FAST).on('error', () => {});
await new Promise((resolve) => redis.once('ready', resolve).once('error', resolve));

async function statusOf(request) {
  if (request.url === '/login') await redis.set('session', 1);
  else if (FAULT === 'needs-session' && !(await redis.get('session'))) return 401;
  else if (FAULT === 'answers-early') redis.rpush('visits', await text(request)).catch(() => {});
  else await redis.rpush('visits', await text(request));
  return 200;
}

const { drain } = serve(async (request, response) =>
  response.writeHead(await statusOf(request).catch(() => 503)).end(),
);
process.on('SIGTERM', () => drain().then(() => process.exit(0)));
