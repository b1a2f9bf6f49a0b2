// With the argument `close`, it stops as Express's guide says. /big is 16 MiB.
import express from 'express';

const big = Buffer.alloc(16 * 2 ** 20, 'x');
const server = express()
  .set('etag', false)
  .get('/', (_, response) => setTimeout(() => response.send('done'), 300))
  .get('/big', (_, response) => response.send(big))
  .listen(process.env.PORT);
if (process.argv.includes('close')) process.on('SIGTERM', () => server.close());
