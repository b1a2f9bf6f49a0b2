// A correct server with every route that the manual's experiments ask for.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';
import { serve, work } from '../../../fixtures/servers/service.mjs';

const NOTES = 'data/notes.json';
const streams = new Set();

const { server, drain } = serve(async (request, response) => {
  const { method, url } = request;
  if (url === '/search') return work(request, response);
  if (url === '/events') {
    response.writeHead(200, { 'Content-Type': 'text/event-stream', Connection: 'close' }).write('data: hello\n\n');
    return streams.add(response);
  }
  if (url === '/notes' && method === 'GET') return response.end(existsSync(NOTES) ? readFileSync(NOTES) : '');
  if (url === '/notes') appendFileSync(NOTES, `${await text(request)}\n`, { flush: true });
  return response.end();
});

const webSockets = new WebSocketServer({ server });
webSockets.on('connection', (socket) => socket.on('message', () => socket.send('pong')));

process.on('SIGTERM', () => {
  drain();
  for (const stream of streams) stream.end();
  for (const socket of webSockets.clients) socket.close(1001);
});
