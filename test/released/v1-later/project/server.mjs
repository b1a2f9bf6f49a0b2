import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';

const { H2, ORDERS, PORT, SLOW_ONCE } = process.env;
const workMs = SLOW_ONCE && !existsSync(SLOW_ONCE) ? 330 : 150;
if (SLOW_ONCE) writeFileSync(SLOW_ONCE, '');

(H2 ? http2 : http)
  .createServer((request, response) => {
    if (ORDERS) appendFileSync(ORDERS, `${request.url}\n`);
    setTimeout(() => response.end('ok'), workMs);
  })
  .listen(PORT, '127.0.0.1');
