// A server with no shutdown of its own. The test puts the recipe before it.
import dns from 'node:dns';
import { setTimeout as sleep } from 'node:timers/promises';
import Fastify from 'fastify';

// As on most machines, localhost has two addresses. app.server takes the first, and a second server takes 127.0.0.1.
// The first stands for ::1, which the load could go to as well.
const LOOPBACK = ['127.0.0.2', '127.0.0.1'].map((address) => ({ address, family: 4 }));
dns.lookup = (host, options, done = options) => {
  const found = LOOPBACK.filter(({ address }) => host === 'localhost' || host === address);
  process.nextTick(() => (options.all ? done(null, found) : done(null, found[0].address, 4)));
};

const app = Fastify();
let isPoolOpen = true;
app.addHook('onClose', async () => {
  isPoolOpen = false;
});
app.get('/', async (_request, reply) => {
  await sleep(400);
  return reply.code(isPoolOpen ? 200 : 500).send('done');
});
await app.listen({ port: Number(process.env.PORT) });
