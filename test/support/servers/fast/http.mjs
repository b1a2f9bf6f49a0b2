// The first argument says what it does on SIGTERM, and the second how it answers: by default, after 5 ms.
import { createServer } from 'node:http';

const [mode, route = 'timer'] = process.argv.slice(2);
const busy = new Set();
const sockets = new Set();
let requests = 0;

const ROUTES = {
  timer: (_, response) => setTimeout(() => response.end('ok'), 5),
  sync: (_, response) => response.end('ok'),
  'reads-body': (request, response) => request.resume().on('end', () => response.end('ok')),
  // No wait is long enough for this one, so it shows whether a drill goes by answers.
  loads: (_, response) => response.writeHead(++requests > 6 ? 200 : 404).end(),
};
const server = createServer((request, response) => {
  busy.add(request.socket);
  response.on('close', () => busy.delete(request.socket));
  ROUTES[route](request, response);
})
  .on('connection', (socket) => sockets.add(socket))
  .listen(process.env.PORT);

const idle = () => [...sockets].filter((socket) => !busy.has(socket));
const raiseAgain = () => process.removeAllListeners('SIGTERM').kill(process.pid, 'SIGTERM');
const HANDLERS = {
  drains: () => server.close(),
  exits: () => process.exit(0),
  // As terminus does: it ends the connections that have no whole request, drains, and raises the signal again.
  reraises() {
    server.close(raiseAgain);
    for (const socket of idle()) socket.end();
  },
  // As the package signal-exit does.
  'reraises-at-once': raiseAgain,
  counts() {
    server.close();
    setInterval(() => busy.size === 0 && process.exit(0), 1);
  },
  'closes-idle'() {
    server.close();
    for (const socket of idle()) socket.destroy();
  },
};
if (HANDLERS[mode]) process.on('SIGTERM', HANDLERS[mode]);
