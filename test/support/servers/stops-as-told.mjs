// Each stop that meets a request takes the next word of the file `stops`: "lose" or "drain". The last word stays.
// With the file `fragile`, a client that hangs up crashes the server.
import fs from 'node:fs';
import http from 'node:http';

let open = 0;
const server = http.createServer((request, response) => {
  if (request.url === '/broken') return void response.writeHead(500).end();
  open++;
  const timer = setTimeout(() => response.setHeader('Connection', 'close').end('ok'), 200);
  response.on('close', () => {
    open--;
    clearTimeout(timer);
    if (!response.writableEnded && fs.existsSync('fragile')) throw new Error('the client has gone');
  });
});
server.listen(process.env.PORT);

process.on('SIGTERM', () => {
  const [next, ...later] = fs.readFileSync('stops', 'utf8').split(' ');
  if (open > 0 && later.length > 0) fs.writeFileSync('stops', later.join(' '));
  if (open > 0 && next === 'lose') process.exit(0);
  server.close();
});
