import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { withCertificate } from '../support/certificate.js';
import { exitdrill, exitdrillJson, project, readLines, runDirs, server, unwrapped } from '../support/cli.js';
import { needs } from '../support/programs.js';

const node = (file, ...args) => [process.execPath, server(file), ...args];
const authorised = { headers: { authorization: '{token}' } };

const HTTP = {
  login: { path: '/login', keep: { token: 'body.token' } },
  write: { method: 'POST', path: '/orders', json: { ref: '{id}' } },
  audit: { http: '/orders', ...authorised },
};
const GRPC = {
  login: { path: '/shop.Orders/LogIn', keep: { token: 'body.token' } },
  write: { path: '/shop.Orders/Place', json: { ref: '{id}', quantity: 2 } },
  audit: { http: '/shop.Orders/List' },
};
const http = (protocol, ...args) => ({
  command: node('http2.mjs', protocol, 'sessions', ...args),
  protocol,
  ready: { http: '/health' },
});
const grpc = {
  command: node('grpc.mjs', 'tryShutdown'),
  protocol: 'grpc',
  proto: server('shop.proto'),
  ready: { grpc: true },
};

function projectOf(t, experiment) {
  const dir = project(t, experiment);
  withCertificate(join(dir, 'experiments'));
  return dir;
}
const run = async (t, experiment) => (await exitdrillJson(projectOf(t, experiment), ['run', 'x'])).run;

for (const [worker, { login, write, audit }] of [
  [http('https'), HTTP],
  [http('h2c'), HTTP],
  [http('h2'), HTTP],
  [grpc, GRPC],
]) {
  const load = { burst: 5, connections: 'keep-alive', ...write, ...authorised };

  t.test(`${worker.protocol}: a login, writes, an audit and a report`, needs('openssl'), async (t) => {
    const dir = projectOf(t, { worker, login, load, audit, expect: { answered: 5, writesKept: 5 } });
    t.match((await exitdrillJson(dir, ['run', 'x'])).run, { verdict: 'pass', metrics: { writesLost: 0 } });
    t.equal((await exitdrill(dir, ['report', '--out', 'report.html'])).exitCode, 0);
    t.match(readFileSync(join(dir, 'report.html'), 'utf8'), '5 answered');
  });

  t.test(`${worker.protocol}: writes that a restart forgets are lost`, needs('openssl'), async (t) => {
    const faults = [{ do: 'replace', when: { answered: 5 } }];
    const supervisor = { stop: { grace: '1s' } };
    t.match(await run(t, { worker, supervisor, login, load, audit, faults }), {
      verdict: 'fail',
      metrics: { writesLost: 5 },
    });
  });

  t.test(`${worker.protocol}: without the login, requests are rejected`, needs('openssl'), async (t) => {
    t.match((await run(t, { worker: { ...worker, replicas: 2 }, load: { burst: 4, path: write.path } })).metrics, {
      answered: 0,
      rejected: 4,
    });
  });
}

t.test('the server name and the client certificate reach the server', needs('openssl'), async (t) => {
  const tls = { serverName: 'shop.example', cert: 'cert.pem', key: 'key.pem' };
  const dir = projectOf(t, {
    worker: { ...http('h2', 'client-cert'), tls },
    load: { burst: 1, path: '/host', okStatus: 500 },
  });
  await exitdrill(dir, ['run', 'x']);
  t.match(readFileSync(join(runDirs(dir)[0], 'history.ndjson'), 'utf8'), /rejection-read.*shop\.example/);
});

t.test('a gRPC service that says NOT_SERVING never gets ready', needs('openssl'), async (t) => {
  const worker = { ...grpc, ready: { grpc: 'shop.Closed', timeout: '2s' } };
  t.match(await run(t, { worker, load: { burst: 1, path: '/shop.Orders/Slow' } }), {
    verdict: /fail|inconclusive/,
    metrics: { sent: 0 },
  });
});

t.test(
  'a GOAWAY is recorded with its last stream id, and the next request opens a connection',
  needs('openssl'),
  async (t) => {
    const dir = projectOf(t, {
      worker: http('h2c'),
      load: [
        { burst: 3, connections: 'keep-alive' },
        { burst: 1, connections: 'keep-alive', start: 'restarted' },
      ],
      faults: [{ do: 'replace', when: { read: 3 } }],
    });
    t.match((await exitdrillJson(dir, ['run', 'x'])).run.metrics, { answered: 4, dropped: 0 });
    const goaway = readLines(join(runDirs(dir)[0], 'history.ndjson')).find(({ type }) => type === 'goaway');
    t.match(goaway, { lastStreamId: 5, code: 0 });
  },
);

t.test('each stream of a gRPC call has one outcome', async (t) => {
  const worker = { command: node('streams.mjs'), protocol: 'grpc' };
  const methods = ['Ok', 'Unavailable', 'NoTrailer', 'Refused', 'Reset'];
  const dir = project(t, {
    worker,
    load: methods.map((name, index) => ({ burst: 1, path: `/a.B/${name}`, start: index ? 'settled' : 'ready' })),
  });
  await exitdrill(dir, ['run', 'x']);
  const ends = readLines(join(runDirs(dir)[0], 'history.ndjson')).filter(({ type }) =>
    /^(answered|rejected|dropped)$/.test(type),
  );
  t.same(
    ends.map(({ type, status, cause }) => `${type} ${cause ?? status}`),
    ['answered 0', 'rejected 14', 'dropped truncated', 'dropped refused-stream', 'dropped reset'],
  );
});

t.test('settings that do not fit the protocol are refused with their cause', needs('openssl'), async (t) => {
  const slow = { burst: 1, path: '/shop.Orders/Slow' };
  for (const [worker, load, message, expect] of [
    [{ ...http('h2c'), tls: true }, slow, 'does not apply to the protocol h2c. Choose h2.'],
    [{ ...http('h2'), proto: 'a.proto' }, slow, 'applies only to the protocol grpc'],
    [{ ...http('h2'), tls: { cert: 'missing.pem' } }, slow, '"missing.pem" cannot be used (ENOENT)'],
    [{ ...http('h2'), tls: { cert: 'cert.pem' } }, slow, "Name the certificate's own key"],
    [http('h2'), { burst: 1, stream: 'websocket' }, 'needs HTTP/1.1 for its upgrade'],
    [http('https'), slow, 'counts WebSocket messages, and none are sent', { messagesUnanswered: 0 }],
    [grpc, { burst: 1, path: '/orders' }, 'is not a gRPC method'],
    [grpc, { burst: 1, path: '/shop.Orders/Plase' }, '/shop.Orders/Place'],
    [grpc, { burst: 1, path: '/shop.Orders/Place', json: { colour: 1 } }, 'does not fit the message'],
    [{ ...grpc, proto: undefined }, { ...slow, json: { ref: 'a' } }, "Name the service's .proto file"],
  ])
    await t.test(message, async (t) => {
      const { exitCode, all } = await exitdrill(projectOf(t, { worker, load, expect }), ['run', 'x']);
      t.equal(exitCode, 2);
      t.match(unwrapped(all), message);
    });
});

t.test("a Kubernetes gRPC probe asks the health service about the manifest's service", async (t) => {
  const podWith = (service) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'shop' },
    spec: { containers: [{ name: 'shop', readinessProbe: { grpc: { port: 50_051, service }, periodSeconds: 1 } }] },
  });
  const experiment = {
    worker: { ...grpc, ready: { timeout: '2s' } },
    supervisor: { from: '../pod.yaml' },
    load: { burst: 1, path: '/shop.Orders/Slow' },
  };
  for (const [service, answered] of [
    ['shop.Orders', 1],
    ['shop.Closed', 0],
  ])
    await t.test(service, async (t) => {
      const dir = project(t, experiment, { 'pod.yaml': JSON.stringify(podWith(service)) });
      t.equal((await exitdrillJson(dir, ['run', 'x'])).run.metrics.answered, answered);
    });
});

t.test("a first burst keeps to a server's low stream limit", async (t) => {
  const script = `require('node:http2')
    .createServer({ settings: { maxConcurrentStreams: 2 } }, (_, response) => setTimeout(() => response.end('ok'), 50))
    .listen(process.env.PORT, '127.0.0.1')`;
  const dir = project(
    t,
    {
      worker: { command: [process.execPath, '../two.cjs'], protocol: 'h2c' },
      load: { burst: 7, connections: 'keep-alive' },
    },
    { 'two.cjs': script },
  );
  t.match((await exitdrillJson(dir, ['run', 'x'])).run, { verdict: 'pass', metrics: { answered: 7 } });
});

for (const [what, experiment, message] of [
  [
    'a header that HTTP/2 forbids',
    { worker: http('h2c'), load: { burst: 1, headers: { TE: 'gzip' } } },
    /load\.headers\.TE: is a header that HTTP\/2 forbids/,
  ],
  [
    'a number that JSON would round',
    {
      worker: grpc,
      load: { burst: 1, path: '/shop.Orders/Place', method: 'POST', body: '{"quantity": 9007199254740993}' },
    },
    /too\s+large\s+for\s+JSON/,
  ],
])
  t.test(`${what} is refused`, async (t) =>
    t.match(await exitdrill(project(t, experiment), ['run', 'x']), { exitCode: 2, all: message }),
  );
