// WebSockets that go wrong in the way that their path says.
import { createServer } from 'node:http';
import { WebSocketServer } from 'ws';

const server = createServer((_, response) => response.end()).listen(process.env.PORT, '127.0.0.1');
const sockets = new WebSocketServer({ server })
  .on('headers', (headers, { url }) => {
    const at = headers.findIndex((header) => header.startsWith('Sec-WebSocket-Accept'));
    if (url === '/wrong-key') headers[at] = 'Sec-WebSocket-Accept: dGhlIHNhbXBsZSBub25jZQ==';
    if (url === '/no-key') headers.splice(at, 1);
  })
  .on('connection', (socket, { url }) => {
    const [, how, code] = url.split('/');
    if (how === 'close') socket.close(Number(code));
    if (how !== 'silent') socket.on('message', (text) => socket.send(text) ?? console.log(`echoed ${text}`));
    process.on('SIGTERM', () => socket.close(how === 'stop' ? Number(code) : 1001));
  });
process.on('SIGTERM', () => server.close(() => sockets.close()));
