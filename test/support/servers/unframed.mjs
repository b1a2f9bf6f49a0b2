// Answers with no length. After the fifth, it holds each response half sent. The argument is what a stop does to those.
import { createServer } from 'node:http';

const HALF = 'x'.repeat(500);
const held = [];
let count = 0;
const server = createServer((_, response) => {
  response.useChunkedEncodingByDefault = false;
  response.write(HALF);
  if (++count <= 5) response.end(HALF);
  else held.push(response);
}).listen(process.env.PORT, '127.0.0.1');

process.on('SIGTERM', () => {
  if (process.argv[2] === 'exits') process.exit(0);
  server.close();
  setTimeout(() => {
    for (const response of held) response.end(HALF);
  }, 100);
});
