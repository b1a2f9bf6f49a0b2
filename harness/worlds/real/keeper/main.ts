/**
 * The keeper's entry point. The keeper has its own session, so it survives a SIGKILL of the harness's process group. It
 * kills every process that it started when the harness disconnects or dies.
 */
import { Keeper } from './keeper.js';
import type { Send, ToKeeper } from './messages.js';

let keeper: Keeper | undefined;
let closing = false;

// With a callback, a send to a harness that has died is not an error.
const send: Send = (message, sent) => process.send?.(message, undefined, {}, () => sent?.());

async function closeAndExit(code: number): Promise<void> {
  if (closing) return;
  closing = true;
  // Any code but 0 has the harness do the clean-up.
  const exitCode = await keeper?.close().catch(() => 1);
  process.exit(exitCode ?? code);
}

process.on('message', async (message: ToKeeper) => {
  if (closing) return;
  if (message.kind === 'setup') {
    keeper = new Keeper(message.setup, send);
    send({ kind: 'reply', id: 0, value: null });
  } else if (keeper) {
    const value: unknown = Reflect.apply(keeper[message.method], keeper, message.parameters);
    // Await only promises: the reply to `signal` must be sent before the exit that the signal causes.
    send({ kind: 'reply', id: message.id, value: value instanceof Promise ? await value : value });
  }
});

process.on('disconnect', () => closeAndExit(0));
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => closeAndExit(1));
process.on('uncaughtException', (error) => {
  send({ kind: 'failed', why: 'syscall' in error ? error.message : String(error.stack) }, () => closeAndExit(1));
});
if (!process.connected) void closeAndExit(0);
