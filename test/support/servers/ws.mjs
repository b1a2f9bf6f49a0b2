// The ws library, which echoes. The argument is the method that ends each socket at a stop.
import { createServer } from 'node:http';
import { WebSocketServer } from 'ws';

const server = createServer((_, response) => response.end()).listen(process.env.PORT, '127.0.0.1');
const sockets = new WebSocketServer({ server }).on('connection', (socket) =>
  socket.on('message', (text) => socket.send(text)),
);
process.on('SIGTERM', () => {
  server.close();
  for (const socket of sockets.clients) socket[process.argv[2]](1001);
});
