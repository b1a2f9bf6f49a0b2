// Answers at once. On SIGTERM it drains, exits or dies, as its argument says.
import { createServer } from 'node:http';

const server = createServer((_, response) => response.end('ok')).listen(process.env.PORT);
const handlers = { drains: () => server.close(), exits: () => process.exit(0) };
if (handlers[process.argv[2]]) process.on('SIGTERM', handlers[process.argv[2]]);
