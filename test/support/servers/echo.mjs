// Logs what it is given.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

console.log(`argv ${process.argv.slice(2)} token ${process.env.TOKEN}`);
createServer(async (request, response) => {
  console.log(`${request.method} ${request.url} ${request.headers.authorization} ${await text(request)}`);
  response.end();
})
  .on('connection', (socket) => socket.once('data', () => console.log('connection')))
  .listen(process.env.PORT, '127.0.0.1');
