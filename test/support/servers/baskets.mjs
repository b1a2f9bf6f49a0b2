// Baskets and their orders, with ids that the server chooses. KEEP=memory forgets baskets at an exit, and STORE is a folder.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const { KEEP, STORE, PORT, H2, GONE = 404, ID_UNTIL = Infinity } = process.env;
const { createServer } = await import(H2 ? 'node:http2' : 'node:http');
const onDisk = {
  add: (id) => writeFileSync(`${STORE}/${id}`, ''),
  has: (id) => existsSync(`${STORE}/${id}`),
  delete: (id) => rmSync(`${STORE}/${id}`),
};
const baskets = KEEP === 'memory' ? new Set() : onDisk;
let made = 0;

const server = createServer(async (request, response) => {
  const [, kind, id, action] = request.url.split('/');
  const { cookie, 'x-basket': header } = request.headers;
  if (kind === 'health') return response.end();
  appendFileSync(
    `${STORE}/seen`,
    `${JSON.stringify({ url: request.url, cookie, header, body: await text(request) })}\n`,
  );
  if (kind === 'login') return response.writeHead(200, { 'set-cookie': 'user=ada' }).end();
  if (kind === 'token') {
    const token = `zebra${randomUUID()}`;
    console.log(`issued ${token} and ${token}2`);
    return setTimeout(() => response.writeHead(200, { 'set-cookie': `a=${token}2` }).end(`{"grant":"${token}"}`), 200);
  }
  if (kind !== 'baskets') return response.writeHead(404).end();
  if (!id) {
    const basket = randomUUID();
    baskets.add(basket);
    response.writeHead(201, {
      'set-cookie': `basket=${basket}`,
      location: `http://shop.example/baskets/${basket}/items`,
    });
    return response.end(JSON.stringify(++made > ID_UNTIL ? { error: 'full' } : { id: basket, note: 'two\nlines' }));
  }
  if (!baskets.has(id)) return response.writeHead(Number(GONE)).end();
  if (action === 'items') return response.end();
  baskets.delete(id);
  if (action === 'order-and-hang-up') return request.socket.destroy();
  response.end(JSON.stringify({ order: randomUUID() }));
}).listen(PORT, '127.0.0.1');
process.on('SIGTERM', () => server.close());
