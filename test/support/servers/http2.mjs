// Node's own servers. The first argument is the protocol, and the second the way to stop. TLS files are in the current folder.
import { readFileSync } from 'node:fs';
import { createSecureServer, createServer } from 'node:http2';
import { createServer as createHttpsServer } from 'node:https';
import { text } from 'node:stream/consumers';

const [protocol, stop, wants] = process.argv.slice(2);
const orders = [];
async function handle(request, response) {
  if (request.url === '/login') return response.end('{"token":"a-long-token"}');
  if (request.url === '/host') return response.end(`${request.socket.servername}`);
  if (request.url !== '/orders') return setTimeout(() => response.end('ok'), request.url === '/health' ? 0 : 300);
  if (request.headers.authorization !== 'a-long-token') return response.writeHead(401).end();
  if (request.method === 'POST') orders.push(await text(request));
  response.end(orders.join('\n'));
}

const tls = () => ({
  cert: readFileSync('cert.pem'),
  key: readFileSync('key.pem'),
  ...(wants === 'client-cert' && { requestCert: true, ca: readFileSync('cert.pem') }),
});
const server = {
  h2c: () => createServer(handle),
  h2: () => createSecureServer(tls(), handle),
  https: () => createHttpsServer(tls(), handle),
}[protocol]();
const sessions = new Set();
server.on('session', (session) => sessions.add(session.on('close', () => sessions.delete(session))));
server.listen(process.env.PORT, '127.0.0.1');
process.on('SIGTERM', () => {
  if (stop === 'exit') process.exit(0);
  server.close();
  if (stop === 'sessions') for (const session of sessions) session.close();
});
