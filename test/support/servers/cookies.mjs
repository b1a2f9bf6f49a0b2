// Sets the cookies in COOKIES at /auth/login, and appends each request to the file in SEEN.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';

createServer(({ url, headers }, response) => {
  appendFileSync(process.env.SEEN, `${JSON.stringify({ url, headers })}\n`);
  console.log(url, headers.cookie, headers['x-xsrf-token']);
  if (url === '/auth/login') response.setHeader('Set-Cookie', JSON.parse(process.env.COOKIES));
  response.end('{"id": 1234567890123456789, "users": [{"id": -9007199254740993}], "price": 1.5}');
}).listen(process.env.PORT, '127.0.0.1');
