import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import t from 'tap';
import { exitdrill, project, readLines, runDirs, server } from '../support/cli.js';

/** The first failure of a liveness probe, or else "ok". */
async function probed(t, http: string, { protocol = 'http', ...keys }: Record<string, unknown> = {}) {
  const dir = project(t, {
    worker: { command: [process.execPath, server('redirects.mjs'), protocol], protocol },
    supervisor: {
      liveness: { http, interval: '10ms', timeout: '20s', failures: 1, ...keys },
      restart: { when: 'never' },
    },
    load: { burst: 1, path: '/slow/1', okStatus: 302, after: '1s' },
  });
  await exitdrill(dir, ['run', 'x']);
  const events = readLines(join(runDirs(dir)[0], 'history.ndjson'));
  t.ok(events.some(({ type }) => type === 'ready'));
  return events.find(({ type }) => type === 'probe-failed')?.result ?? 'ok';
}

let connections = 0;
const bystander = createServer((socket) => {
  connections++;
  socket.destroy();
}).listen(0, '127.0.0.1');
await once(bystander, 'listening');
t.teardown(() => bystander.close());
const { port } = bystander.address();
const NAMED = { headers: { Host: 'shop.test' } };

for (const [what, path, result, keys] of [
  ['a relative redirect is followed', '/to?/broken', 503],
  ['also over HTTP/2', '/to?/broken', 503, { protocol: 'h2c' }],
  ["so is one to the worker's own address", '/to?ORIGIN/broken', 503],
  ['nine redirects pass', '/hops/9', 'ok'],
  ['ten fail', '/hops/10', 'too-many-redirects'],
  ['one timeout covers them all', '/slow/3', 'timeout', { timeout: '700ms' }],
  ['a 300 is not followed', '/choices', 'ok'],
  ['nor is a redirect with no address', '/to', 'ok'],
  ['another host passes', `/to?http://localhost:${port}/`, 'ok'],
  ['another port fails', `/to?http://127.0.0.1:${port}/`, 'redirect-to-other-port-or-scheme'],
  ['so does HTTPS', '/to?https://127.0.0.1:PORT/', 'redirect-to-other-port-or-scheme'],
  ["a relative redirect keeps the probe's Host", '/to?/named', 'ok', NAMED],
  ['an absolute one does not', '/to?ORIGIN/named', 421, NAMED],
])
  t.test(what, async (t) => {
    t.equal(await probed(t, path, keys), result);
    t.equal(connections, 0, 'nothing else is connected to');
  });
