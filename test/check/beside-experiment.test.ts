import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { check } from '#harness/index';
import { freePort } from '#harness/worlds/os/ports';
import { exitdrill, project } from '../support/cli.js';

const RECORDS = `http.createServer(async (request, response) => {
  const body = await require('stream/consumers').text(request);
  const { method, url, headers, socket } = request;
  const seen = { method, url, body, type: headers['content-type'], port: socket.localPort };
  if (url !== '/audit') fs.appendFileSync('requests', JSON.stringify(seen) + '\\n');
  response.end(fs.readFileSync('requests'));
}).listen(process.env.PORT)`;
const EXPERIMENT = {
  worker: { command: [process.execPath, '--eval', RECORDS] },
  load: { burst: 1, method: 'POST', path: '/orders', json: { ref: '{id}' } },
  audit: { http: '/audit' },
};

/** The requests that the server got. */
async function sentWith(t, options: string[], worker = {}) {
  const dir = project(t, { ...EXPERIMENT, worker: { ...EXPERIMENT.worker, ...worker } });
  const { all } = await exitdrill(dir, ['check', '--experiment', 'x', '--only', 'control', ...options]);
  t.notMatch(all, 'FAIL');
  const lines = readFileSync(join(dir, 'experiments/requests'), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

const port = await freePort();
for (const [options, expected, worker] of [
  [[], { method: 'POST', url: '/orders', body: /^{"ref":/ }],
  [['--method', 'GET'], { method: 'GET', url: '/orders', body: /^$/ }],
  [['--path', '/'], { method: 'POST', url: /^\/$/ }],
  [['--body', '["{id}"]'], { body: /^\[/, type: 'application/json' }],
  [['--port', `${port}`], { port }, { env: { PORT: '1' } }],
])
  t.test(`beside --experiment: ${options.join(' ') || 'no option'}`, async (t) => {
    for (const request of await sentWith(t, options, worker)) t.match(request, expected);
  });

t.test('an option that could do nothing is refused', async (t) => {
  t.match(await exitdrill(project(t, EXPERIMENT), ['check', '--experiment', 'x', '--service', 'web']), {
    exitCode: 2,
    stderr: /--service.*Add --from FILE/,
  });
  const experiment = { ...EXPERIMENT, worker: { ...EXPERIMENT.worker, pid1: true } };
  await t.rejects(check({ experiment, pid1: false }), /cannot turn off the experiment's worker.pid1/);
});
