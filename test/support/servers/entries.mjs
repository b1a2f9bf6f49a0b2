// Books an entry in Redis, through ioredis. FORM picks how; `script` is correct. NOISE adds a poll on the same connection.
import { createServer } from 'node:http';
import { Redis } from 'ioredis';

const { FORM, NOISE, PORT, REDIS_URL } = process.env;
const redis = new Redis(REDIS_URL, { retryStrategy: () => 20, ...(FORM !== 'patient' && { commandTimeout: 500 }) });
redis.on('error', () => {});
if (FORM === 'fragile') redis.on('close', () => process.exit(1));
if (NOISE) setInterval(() => Promise.all([redis.ping(), redis.get('settings')]).catch(() => {}), 15);

const ONCE = `if redis.call('SADD', KEYS[1], ARGV[1]) == 1 then redis.call('SADD', KEYS[2], ARGV[1]); redis.call('RPUSH', KEYS[3], ARGV[1]) end`;
const FORMS = {
  script: (id) => redis.eval(ONCE, 3, 'debits', 'credits', 'entries', id),
  // ioredis sends a command again after a reconnection.
  push: (id) => redis.rpush('entries', id),
  async apart(id) {
    await redis.sadd('debits', id);
    await redis.sadd('credits', id);
  },
};

createServer(async (request, response) => {
  try {
    if (request.url === '/balanced')
      return response.writeHead((await redis.sdiff('debits', 'credits')).length ? 409 : 200).end();
    await (FORMS[FORM] ?? FORMS.script)(request.url.slice(1));
    response.end();
  } catch {
    response.writeHead(503).end();
  }
}).listen(PORT, '127.0.0.1');
