// /verify answers 500 while the file `broken` exists. POST /login gives a token, which holds until the file `logout` appears.
// FAULT=mends removes `broken` at each start; holds-store fails for good once the store's connection ends; needs-file does not start beside `broken`.
import { existsSync, rmSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';

const { PORT, STORE_PORT, FAULT, LOGIN, EXITDRILL_DIR } = process.env;
const [broken, logout] = ['broken', 'logout'].map((name) => join(EXITDRILL_DIR, name));
let token;
let lostStore = false;

if (FAULT === 'mends') rmSync(broken, { force: true });
if (FAULT === 'needs-file' && existsSync(broken)) process.exit(1);
if (FAULT === 'holds-store')
  await new Promise((watching) =>
    get(`http://127.0.0.1:${STORE_PORT}/watch`, (response) => {
      response.on('error', () => (lostStore = true)).resume();
      watching();
    }),
  );

createServer(({ url, headers }, response) => {
  if (url === '/login') {
    rmSync(logout, { force: true });
    token = `zebra-${process.hrtime.bigint()}`;
    return response.end(JSON.stringify({ token }));
  }
  if (url !== '/verify') return response.end();
  if (LOGIN && (existsSync(logout) || headers.authorization !== `Bearer ${token}`))
    return response.writeHead(401).end();
  if (lostStore || existsSync(broken)) return response.writeHead(500).end(`not whole, for ${token}`);
  response.end('whole');
}).listen(PORT, '127.0.0.1');
