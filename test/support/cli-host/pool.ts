import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** Gives a function that runs the command in a host that is free, and starts another host if none is. */
export function hostedCommand(entry: string) {
  const free = new Set();
  const start = () => {
    const host = fork(fileURLToPath(new URL('host.mjs', import.meta.url)), [pathToFileURL(entry).href], {
      execArgv: [],
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    return host.on('exit', () => free.delete(host));
  };

  return async (cwd: string | undefined, args: string[], env = {}) => {
    const [host = start()] = free;
    free.delete(host);
    const handles = [host, host.channel, host.stdout, host.stderr];
    for (const handle of handles) handle.ref();

    const endMark = randomUUID();
    const end = new RegExp(`${endMark}(\\d+)\n$`);
    let all = '';
    const read = (stream) =>
      new Promise((resolve) => {
        let text = '';
        stream.setEncoding('utf8').on('data', (chunk) => {
          text += chunk;
          all += chunk;
          const [, exitCode] = end.exec(text.slice(-2 * endMark.length)) ?? [];
          if (exitCode) resolve({ text, exitCode: Number(exitCode) });
        });
        host.once('close', (exitCode) => resolve({ text, exitCode }));
      });
    host.send({ cwd: cwd ?? process.cwd(), args, env: { ...process.env, ...env }, endMark });
    const [stdout, stderr] = await Promise.all([read(host.stdout), read(host.stderr)]);

    if (host.connected) {
      host.removeAllListeners('close');
      for (const stream of [host.stdout, host.stderr]) stream.removeAllListeners('data');
      // A free host does not keep the test alive, and exits when the test's end of the channel closes.
      for (const handle of handles) handle.unref();
      free.add(host);
    }
    const clean = (text: string) => text.replaceAll(new RegExp(`${endMark}\\d+\n`, 'g'), '').replace(/\n$/, '');
    return { exitCode: stdout.exitCode, stdout: clean(stdout.text), stderr: clean(stderr.text), all: clean(all) };
  };
}
