// Runs the command again and again in one process, since loading it takes longer than most of its jobs.
const [, , entry] = process.argv;
const EVENTS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'exit', 'uncaughtException'];
let count = 0;

process.on('message', async ({ cwd, args, env, endMark }) => {
  process.chdir(cwd);
  process.argv.splice(2, Infinity, ...args);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);

  // The command is over when a process of its own would exit: once nothing is left to wait for.
  process.channel.unref();
  process.once('beforeExit', () => {
    process.channel.ref();
    for (const event of EVENTS) process.removeAllListeners(event);
    for (const stream of [process.stdout, process.stderr]) {
      stream.removeAllListeners('error');
      stream.write(`${endMark}${process.exitCode ?? 0}\n`);
    }
    process.exitCode = undefined;
  });
  await import(`${entry}?${count++}`);
});
