import type { Signal } from '../../../../core/primitives/signals.js';

interface Variant {
  readonly typeScript?: true;
  /** The framework's own handler closes its server. */
  readonly leavesServerOpen?: true;
}

/** The function that the recipes for Node and its frameworks share. It takes no server, since Fastify hides its second. */
export function nodeDrain(signal: Signal, { typeScript, leavesServerOpen }: Variant = {}): string {
  const typed = (annotation: string): string => (typeScript ? annotation : '');
  const closing = (line: string): string => (leavesServerOpen ? '' : `\n${line}`);
  return `function drainOnSignal(afterDrain${typed(': () => unknown')}) {
  const sockets = new Set${typed('<Socket>')}();
  const servers = new Set${typed('<Server>')}();
  const responses = new Set${typed('<ServerResponse>')}();
  let stopping = false;
  let quietPolls = 0;
  // These channels report on every server of the process.
  subscribe('net.server.socket', ({ socket }${typed(': any')}) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  subscribe('http.server.request.start', ({ server, response }${typed(': any')}) => {
    servers.add(server);
    responses.add(response);
    response.once('close', () => responses.delete(response));
    quietPolls = 0;
    if (stopping) windDown([response]);
  });
  function windDown(open${typed(': Iterable<ServerResponse>')}) {
    for (const response of open) {
      if (!response.headersSent) response.setHeader('Connection', 'close');
    }
    for (const server of servers) {
      // close() calls this, and it cuts off responses that are still being sent.
      server.closeIdleConnections = () => {};${closing('      if (server.listening) server.close();')}
    }
  }
  process.on('${signal}', () => {
    if (stopping) return;
    stopping = true;
    windDown(responses);
    const poll = setInterval(() => {
      if ([...responses].some(({ req }) => !req.socket.destroyed)) return;
      // Requests that wait unread are read between two polls.
      if (++quietPolls < 2) return;
      clearInterval(poll);
      // What is left is idle, or has never sent a byte.
      for (const socket of sockets) socket.destroy();
      afterDrain();
    }, 100);
  });
}`;
}
