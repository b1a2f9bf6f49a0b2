// Stops that are easy to misjudge. The first argument names one.
import { createServer } from 'node:http';

const [how, status] = process.argv.slice(2);
const open = new Set();
const streams = new Set();

const server = createServer(({ url }, response) => {
  if (url === '/events') return streams.add(response.writeHead(200)) && response.flushHeaders();
  if (how === 'unframed') {
    response.useChunkedEncodingByDefault = false;
    response.write('half');
  }
  open.add(response);
  setTimeout(() => open.delete(response) && response.end('ok'), 300);
}).listen(process.env.PORT, '127.0.0.1');

const STOPS = {
  unframed: () => process.exit(0),
  'cleans-up-slowly': () => server.close(() => setTimeout(() => process.exit(0), 5500)),
  'ends-streams-late'() {
    server.close(() => process.exit(0));
    setTimeout(() => {
      for (const stream of streams) stream.end(() => server.closeAllConnections());
    }, 7500);
  },
  abandons() {
    for (const response of open) response.writeHead(Number(status)).end();
    open.clear();
    server.close();
  },
};
process.on('SIGTERM', STOPS[how]);
