import { createServer } from 'node:http';

createServer((_, response) => setTimeout(() => response.end('ok'), 300)).listen(process.env.PORT, '127.0.0.1');
