// With the argument `close`, it stops as Fastify's guide says.
import { setTimeout as sleep } from 'node:timers/promises';
import Fastify from 'fastify';

const app = Fastify().get('/', () => sleep(300, 'done'));
if (process.argv.includes('close')) process.on('SIGTERM', () => app.close());
await app.listen({ port: Number(process.env.PORT) });
