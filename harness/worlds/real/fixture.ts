/** The fixture worker as a real process: `node fixture.js PLAN_AS_JSON STRETCH`, listening on $PORT. */
import { createServer } from 'node:http';
import { Server } from 'node:net';
import { FixtureWorker, type Host, STOP_SIGNALS, writeReport } from '../../engine/launchers/fixture/worker.js';

const LISTEN_BACKLOG = 4096;
const stretch = Number(process.argv[3] ?? 1);

if (stretch > 1) {
  // The busy machine has stretched the work of this start by itself, but not the time for which it slept.
  const { threadTimes } = await import('../os/proc.js');
  const { runMs, waitMs } = threadTimes(process.pid);
  await new Promise((resolve) => setTimeout(resolve, Math.max(0, performance.now() - runMs - waitMs) * (stretch - 1)));
}

/** Responses go out one at a time, so that `crashAfter: 4` never lets a fifth slip out before the exit. */
const outbox: (() => void)[] = [];

function sendInTurn(send: (done: () => void) => void): void {
  const next = (): void => {
    outbox.shift();
    outbox[0]?.();
  };
  if (outbox.push(() => send(() => queueMicrotask(next))) === 1) outbox[0]?.();
}

const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
  const closed = new Promise((resolve) => response.once('close', resolve));
  request.resume();
  worker.request({
    path: request.url ?? '/',
    respond: (status, keepAlive, sent) =>
      sendInTurn((done) => {
        if (!keepAlive) response.setHeader('connection', 'close');
        response.statusCode = status;
        response.end(status === 200 ? 'done\n' : 'draining\n');
        void closed.then(sent).then(done);
      }),
  });
});

const log = (line: string): void => void process.stdout.write(`${line}\n`);

const host: Host = {
  listen: () => server.listen({ port: Number(process.env.PORT), host: '127.0.0.1', backlog: LISTEN_BACKLOG }),
  // The HTTP server's own close() would also end kept-alive connections, whose requests should get a 503.
  stopListening: () => Server.prototype.close.call(server),
  after: (delayMs, action) => (delayMs > 0 ? setTimeout(action, delayMs * stretch) : action()),
  // Filled, because pages that are never written to do not count toward RSS.
  allocate: (bytes) => Buffer.alloc(bytes, 1),
  report: (report) => log(writeReport(report)),
  log,
  // Blocks the event loop as a deadlock would, without using the CPU.
  hang: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  exit: (code) => process.exit(code),
};

const worker = new FixtureWorker(JSON.parse(process.argv[2] ?? ''), host);
for (const name of STOP_SIGNALS) process.on(name, () => worker.signal(name));
worker.start();
