// Misbehaves in the way that its argument names. Every process here ends by itself, in case a test fails.
import { spawn } from 'node:child_process';
import { createServer } from 'node:net';

const MEBIBYTE = Buffer.alloc(2 ** 20, 'x');

function pour(socket, head) {
  const more = () => socket.write(MEBIBYTE, (error) => error || more());
  socket.write(head, more);
}

const WAYS = {
  'endless-body': (socket) => pour(socket, 'HTTP/1.1 200 OK\r\n\r\n'),
  'endless-header': (socket) => pour(socket, 'HTTP/1.1 200 OK\r\nX: '),
  'endless-garbage': (socket) => pour(socket, '\0\xff'),
  'never-reads': () => {},
  children: (socket) => socket.resume().end('HTTP/1.1 204 No Content\r\n\r\n'),
};

const way = process.argv[2];
setTimeout(() => process.exit(), 120_000);
for (let count = 0; count < (way === 'children' ? 100 : 0); count++)
  spawn('sleep', ['120'], { detached: count % 2 === 0, stdio: 'ignore' });
createServer({ pauseOnConnect: true }, (socket) => WAYS[way](socket.on('error', () => {}))).listen(
  process.env.PORT,
  '127.0.0.1',
);
