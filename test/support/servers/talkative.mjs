// Tells all that it is given: in its log, and in the body of a refusal.
import { createServer } from 'node:http';
import { inspect } from 'node:util';

function tell(text) {
  for (const form of [text, JSON.stringify(text), encodeURIComponent(text), Buffer.from(text).toString('base64')])
    console.log(`got ${form} here`);
}

console.log(inspect(process.argv));
for (const word of process.argv.slice(2)) tell(word.replace(/^--[\w-]+=/, ''));
for (const [name, value] of Object.entries(process.env)) {
  if (!/^(DB_|DATABASE_|API_|APP_)/.test(name)) continue;
  tell(value);
  if (URL.canParse(value)) tell(decodeURIComponent(new URL(value).password));
}

const server = createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray()).toString();
  const { url, headers } = request;
  console.log(JSON.stringify({ url, headers, body }));
  for (const value of new URL(url, 'http://x').searchParams.values()) tell(value);
  if (headers.authorization?.startsWith('Basic '))
    tell(Buffer.from(headers.authorization.slice(6), 'base64').toString());
  if (url === '/login') response.setHeader('Set-Cookie', `sid=${process.env.GIVEN_OUT}; Path=/`);
  if (url === '/login') tell(process.env.GIVEN_OUT);
  response.statusCode = url.startsWith('/refuse') ? 401 : 200;
  response.end(JSON.stringify({ url, headers, body }));
}).listen(process.env.PORT, '127.0.0.1');
process.on('SIGTERM', () => server.close());
