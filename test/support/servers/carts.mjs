// A cart, a slow step on it, and a checkout. FAULT=memory keeps carts in memory; FAULT=saves-at-stop writes them out only
// at a stop; FAULT=late stores an order after answering; FAULT=no-drain exits at the signal.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';

const { FAULT, EXITDRILL_DIR, PORT } = process.env;
const store = (id) => fs.writeFileSync(`${EXITDRILL_DIR}/${id}`, '');
const inMemory = new Set();
const has = (id) => inMemory.has(id) || fs.existsSync(`${EXITDRILL_DIR}/${id}`);

const server = http.createServer((request, response) => {
  const [, , id, action] = request.url.split('/');
  const made = randomUUID();
  const answer = () => response.setHeader('Connection', 'close').end(JSON.stringify({ id: made }));
  if (id && !has(id)) return void response.writeHead(404).end();
  if (action === 'price') return void setTimeout(answer, 200);
  if (!id) ['memory', 'saves-at-stop'].includes(FAULT) ? inMemory.add(made) : store(made);
  if (action === 'checkout') FAULT === 'late' ? setTimeout(store, 300, made) : store(made);
  answer();
});
server.listen(PORT);

process.on('SIGTERM', () => {
  if (FAULT === 'saves-at-stop') inMemory.forEach(store);
  if (FAULT === 'no-drain') process.exit(0);
  server.close(() => process.exit(0));
});
