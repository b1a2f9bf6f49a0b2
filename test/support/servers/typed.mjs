// Gives values of each JSON type, and addresses in each relative form. Appends every other request to the file in SEEN.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const VALUES =
  '{"small": 7, "long": 9007199254740993, "price": -1.5, "flag": false, "digits": "7", "word": "a \\"b\\""}';
const ADDRESSES = { location: '7', 'x-up': '../orders/7', 'x-query': '?page=2', 'x-root': '/7' };

createServer(async (request, response) => {
  if (request.url.endsWith('/values')) return response.writeHead(201, ADDRESSES).end(VALUES);
  appendFileSync(process.env.SEEN, `${JSON.stringify({ url: request.url, body: await text(request) })}\n`);
  response.end();
}).listen(process.env.PORT, '127.0.0.1');
