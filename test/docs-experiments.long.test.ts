/** Every experiment that the docs show is run as it stands, against programs that are correct. */
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { CLI, ROOT, server, skippedAsDisturbed } from './support/cli.js';
import { pages, read, samples } from './support/docs.js';
import { needs } from './support/programs.js';

/** test/package.long.test.ts and test/containers/images.long.test.ts run these. */
const ELSEWHERE = ['docs/data-loss.md', 'docs/containers.md'];
/** By a text that shows the need. */
const PROGRAMS = { 'preset: postgres': 'pg_createcluster', 'preset: redis': 'redis-server', 'disk: ': 'strace' };

const SERVER = `import('${server('manual.mjs')}');`;
const GRPC_SERVER = `
  const { appendFileSync, readFileSync } = require('node:fs');
  const { Server, ServerCredentials } = require('@grpc/grpc-js');
  const server = new Server();
  server.addService(require('@grpc/proto-loader').loadSync('shop.proto')['shop.Orders'], {
    Place: ({ request }, done) => { appendFileSync('orders', request.ref + ' '); setTimeout(done, 300, null, request); },
    List: (call) => { for (const ref of readFileSync('orders', 'utf8').split(' ')) call.write({ ref }); call.end(); },
  });
  const same = (bytes) => bytes;
  server.register('/grpc.health.v1.Health/Check', (_, done) => done(null, Buffer.of(8, 1)), same, same, 'unary');
  server.bindAsync('127.0.0.1:' + process.env.PORT, ServerCredentials.createInsecure(), () => {});
  process.on('SIGTERM', () => server.tryShutdown(() => {}));`;

const projectOf = (experiment) => ({
  k8s: { 'api.yaml': 'apiVersion: v1\nkind: Pod\nmetadata: { name: api }\nspec: { containers: [{ name: app }] }\n' },
  app: {
    'sample.yaml': experiment,
    'package.json': '{}',
    'server.js': experiment.includes('grpc') ? GRPC_SERVER : SERVER,
    'api.mjs': SERVER,
    'notes.mjs': SERVER,
    data: {},
    'shop.proto': read('test/support/servers/shop.proto'),
    'orders-without-job.sql': 'SELECT 1 WHERE false',
    'worker.mjs': `process.env.ITEM_MS = 0; await import('${join(ROOT, 'fixtures/workers/redis-list.mjs')}');`,
    'enqueue.mjs': `import { Redis } from 'ioredis';
      const redis = new Redis(Number(process.env.REDIS_PORT));
      await redis.rpush('waiting', Array.from({ length: 20 }, (_, index) => index + 1));
      redis.disconnect();`,
    'seed.sql': 'CREATE TABLE invoices (customer int PRIMARY KEY, amount int)',
    'bill.py': `import os\nos.execlp('psql', 'psql', os.environ['DATABASE_URL'], '-c', 'INSERT INTO invoices VALUES (1, 5) ON CONFLICT DO NOTHING')`,
  },
});

// These runs mostly wait.
t.jobs = 2;
for (const page of pages.filter((each) => !ELSEWHERE.includes(each))) {
  for (const [index, experiment] of samples('yaml', [page]).entries()) {
    if (!/^(worker|kind):/m.test(experiment)) continue;
    const skip = Object.entries(PROGRAMS).map(([text, name]) => experiment.includes(text) && needs(name).skip);
    t.test(`${page}, sample ${index + 1}`, { skip: skip.find(Boolean) }, async (t) => {
      const cwd = join(t.testdir(projectOf(experiment)), 'app');
      const command = /^check:/m.test(experiment) ? ['check', '--only', 'stream', '--experiment'] : ['run'];
      const options = { cwd, env: { API_TOKEN: 'a-long-token' }, reject: false, all: true };
      const { exitCode, all } = await execa(options)`node ${CLI} ${command} sample.yaml`;
      if (!skippedAsDisturbed(t, all)) t.equal(exitCode, 0, 'it passes', { all });
    });
  }
}
