// Answers after a millisecond, or with "sync" in the same turn. Its first argument says what it does on SIGTERM.
import { createServer } from 'node:http';

const [mode, sync] = process.argv.slice(2);
const busy = new Set();
const sockets = new Set();
const server = createServer(({ socket }, response) => {
  busy.add(socket);
  response.on('close', () => busy.delete(socket));
  if (sync) response.end('ok');
  else setTimeout(() => response.end('ok'), 1);
})
  .on('connection', (socket) => sockets.add(socket))
  .listen(process.env.PORT);

const handlers = {
  drains: () => server.close(),
  exits: () => process.exit(0),
  // As terminus does: it ends the connections that have no whole request, drains, and raises the signal again.
  reraises() {
    server.close(() => process.kill(process.pid, 'SIGTERM'));
    for (const socket of sockets) if (!busy.has(socket)) socket.end();
  },
};
if (handlers[mode]) process.once('SIGTERM', handlers[mode]);
