// Answers in the same turn. The argument says what it does on SIGTERM: waits, cuts or dies.
import express from 'express';

const server = express()
  .get('/', (_, response) => response.send('ok'))
  .listen(process.env.PORT, '127.0.0.1');
const handler = { waits: () => server.close(), cuts: () => process.exit(0) }[process.argv[2]];
if (handler) process.on('SIGTERM', handler);
