import type { Signal } from '../../../../core/primitives/signals.js';

/** The function that the recipes for Node and its frameworks share. */
export function nodeDrain(signal: Signal, language: 'JavaScript' | 'TypeScript'): string {
  const typed = (annotation: string): string => (language === 'TypeScript' ? annotation : '');
  return `function drainOnSignal(server${typed(': Server')}, cleanUp = async () => {}) {
  const sockets = new Set${typed('<Socket>')}();
  const responses = new Set${typed('<ServerResponse>')}();
  let stopping = false;
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  server.prependListener('request', (_request, response) => {
    if (stopping) response.setHeader('Connection', 'close');
    responses.add(response);
    response.once('close', () => responses.delete(response));
  });
  process.on('${signal}', () => {
    if (stopping) return;
    stopping = true;
    for (const response of responses) {
      if (!response.headersSent) response.setHeader('Connection', 'close');
    }
    // close() calls this, and it cuts off responses that are still being sent.
    server.closeIdleConnections = () => {};
    server.close(() => cleanUp().then(() => process.exit(0)));
    // Close idle connections, including those that never sent a byte.
    setInterval(() => {
      const busy = new Set([...responses].map((response) => response.req.socket));
      for (const socket of sockets) if (!busy.has(socket)) socket.destroy();
    }, 500);
  });
}`;
}
