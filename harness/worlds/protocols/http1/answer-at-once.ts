import type { Socket } from 'node:net';

const RESPONSE = 'HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 2\r\nConnection: keep-alive\r\n\r\nok';

/** Just enough of a server for the warm-up. */
export function answerAtOnce(socket: Socket): void {
  socket.on('data', () => socket.write(RESPONSE));
}
