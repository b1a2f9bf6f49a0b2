// Appends each request to the file in SEEN. /login gives values to keep in every place, and /refuse quotes its request.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const [TOKEN, CSRF, SESSION] = ['token', 'csrf', 'session'].map((name) => `${name}-zebra-value`);

createServer(async (request, response) => {
  const { method, url, headers } = request;
  const body = await text(request);
  appendFileSync(process.env.SEEN, `${JSON.stringify({ method, url, headers, body })}\n`);
  console.log(`${method} ${url} ${headers.cookie} ${body}`);
  if (url === '/login') {
    console.log(`gave out ${TOKEN}, ${CSRF} and ${SESSION}`);
    response.setHeader('X-Csrf', CSRF).setHeader('Set-Cookie', [`sid=${SESSION}; HttpOnly`, 'step=1']);
    const json = Buffer.from(JSON.stringify({ auth: { token: TOKEN }, items: [{ id: 7 }], odd: 'zebra ç"&/<{n}' }));
    // In chunks, cut inside a character, and well after the log line.
    const cut = json.indexOf('ç') + 1;
    response.write(json.subarray(0, cut));
    await sleep(50);
    response.end(json.subarray(cut));
  } else if (url === '/confirm') response.setHeader('Set-Cookie', 'step=; Max-Age=0').end();
  else if (url === '/refuse')
    response.writeHead(401).end(`{"error": "not for you",\n"got": "${headers.authorization}"}`);
  else response.end();
}).listen(process.env.PORT, '127.0.0.1');
