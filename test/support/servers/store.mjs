// A store of lines in a file, as a service. POST adds a line, GET lists them, /held is never answered, and /watch never ends.
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const { PORT, STORE_FILE, LABEL = 'none' } = process.env;
appendFileSync(STORE_FILE, '');

createServer(async (request, response) => {
  if (request.url === '/held') return console.log('store holds a request');
  if (request.url === '/watch') return response.flushHeaders();
  if (request.method !== 'POST') return response.end(readFileSync(STORE_FILE));
  appendFileSync(STORE_FILE, `${await text(request).catch(() => '')}\n`);
  response.end();
}).listen(PORT, '127.0.0.1', () => console.log(`store is up, label ${LABEL}`));

process.on('SIGHUP', () => console.log('store reloads'));
process.on('SIGINT', () => {
  console.log('store stops on SIGINT');
  process.exit(0);
});
