// A server with no shutdown of its own. The test puts the recipe before it.
import { createServer } from 'node:http';

const server = createServer((request, response) => {
  if (request.url === '/large') response.end(Buffer.alloc(32 << 20));
  else setTimeout(() => response.end('done'), 400);
});
server.listen(process.env.PORT, '127.0.0.1');
