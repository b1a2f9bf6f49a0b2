// Ends each request in the way that its path names, and logs it.
import { createServer } from 'node:net';

const ENDINGS = {
  '/ok': (socket) => socket.end('HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\nok'),
  '/no-length': (socket) => socket.end('HTTP/1.0 200 OK\r\n\r\nall of it'),
  '/teapot': (socket) => socket.end('HTTP/1.1 418 Teapot\r\nConnection: close\r\nContent-Length: 0\r\n\r\n'),
  '/closed': (socket) => socket.end(),
  '/reset': (socket) => socket.resetAndDestroy(),
  '/half-head': (socket) => socket.end('HTTP/1.1 200 OK\r\nContent-'),
  '/half-body': (socket) => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nhalf'),
  '/half-chunks': (socket) => socket.end('HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n'),
  '/no-length-reset': (socket) => {
    socket.write('HTTP/1.0 200 OK\r\n\r\nhalf');
    // A reset that overtook the bytes would erase them.
    setTimeout(() => socket.resetAndDestroy(), 150);
  },
  '/garbage': (socket) => socket.end('SSH-2.0-OpenSSH\r\n'),
  '/silent': () => {},
};

createServer((socket) => {
  socket.on('error', () => {});
  socket.once('data', (data) => {
    const path = String(data).split(' ')[1];
    console.log(`request ${path}`);
    ENDINGS[path](socket);
  });
}).listen(process.env.PORT, process.env.HOST ?? '127.0.0.1');
