// Ignores SIGTERM, and has descendants that are hard to find. When the first request comes, it reports all their pids
// over the socket in WITNESS. Every process here ends by itself after two minutes, in case a test fails.
import { execFileSync, spawn } from 'node:child_process';
import { createServer } from 'node:http';
import { connect } from 'node:net';

process.on('SIGTERM', () => {});
setTimeout(() => process.exit(), 120_000);

const detachedWithoutEnv = spawn('/bin/sleep', ['120'], { detached: true, env: {}, stdio: 'ignore' }).pid;
const doubleForked = Number(execFileSync('/bin/sh', ['-c', 'sleep 120 >/dev/null 2>&1 & echo $!'], { detached: true }));
const pids = { keeper: process.ppid, worker: process.pid, detachedWithoutEnv, doubleForked };

createServer((_, response) => {
  connect(process.env.WITNESS, '127.0.0.1').end(JSON.stringify({ pids, port: process.env.PORT }));
  if (process.env.ANSWER) response.end();
}).listen(process.env.PORT, '127.0.0.1');
