import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { withCertificate } from '../support/certificate.js';
import { server } from '../support/cli.js';
import { needs } from '../support/programs.js';
import { check, skippedAsDisturbed } from '../support/recorded.js';

/** Servers that were not written for exitdrill, each stopped rightly and wrongly. Counts are [answered, dropped]. */

const node = (file, ...args) => [process.execPath, server(file), ...args];
const H2 = ['--protocol', 'h2'];
const GRPC = ['--protocol', 'grpc', '--path', '/shop.Orders/Slow'];
const nginx = ['sh', server('nginx.sh'), 'ssl', 'http2'];
const caddy = ['sh', server('caddy.sh')];

const drills =
  (command, [drill, ...options], counts, found) =>
  async (t) => {
    const summary = await check(withCertificate(t.testdir()), ['--only', drill, ...options], command);
    if (skippedAsDisturbed(t, summary.reasons)) return;
    t.same([summary.counts(drill), summary.found], [counts, found]);
  };

for (const [title, program, ...expected] of [
  ['https, close()', 'openssl', node('http2.mjs', 'https', 'close'), ['plain', '--protocol', 'https'], [6, 0], []],
  [
    'https, exit',
    'openssl',
    node('http2.mjs', 'https', 'exit'),
    ['plain', '--protocol', 'https'],
    [0, 6],
    ['in-flight-lost'],
  ],
  ['http2, sessions closed', 'openssl', node('http2.mjs', 'h2', 'sessions'), ['keep-alive-held', ...H2], [6, 0], []],
  [
    'http2, close() alone',
    'openssl',
    node('http2.mjs', 'h2', 'close'),
    ['keep-alive-held', '--grace', '2s', ...H2],
    [6, 0],
    ['no-goaway'],
  ],
  ['http2, exit', 'openssl', node('http2.mjs', 'h2', 'exit'), ['plain', ...H2], [0, 6], ['in-flight-lost']],
  ['grpc-js, tryShutdown', 'openssl', node('grpc.mjs', 'tryShutdown'), ['plain', ...GRPC], [6, 0], []],
  ['grpc-js, with TLS', 'openssl', node('grpc.mjs', 'tryShutdown', 'tls'), ['plain', '--tls', ...GRPC], [6, 0], []],
  [
    'grpc-js, forceShutdown',
    'openssl',
    node('grpc.mjs', 'forceShutdown'),
    ['plain', ...GRPC],
    [0, 6],
    ['stream-lost-after-goaway'],
  ],
  ['nginx, SIGQUIT', 'nginx', nginx, ['plain', '--signal', 'SIGQUIT', ...H2], [6, 0], []],
  ['nginx, SIGTERM', 'nginx', nginx, ['plain', ...H2], [0, 6], ['response-truncated']],
  ['Caddy, SIGTERM', 'caddy', caddy, ['plain', ...H2], [6, 0], []],
  ['Caddy, SIGQUIT', 'caddy', caddy, ['plain', '--signal', 'SIGQUIT', ...H2], [0, 6], ['response-truncated']],
])
  t.test(title, needs(program), drills(...expected));

t.test("Go's net/http with TLS", needs('go'), async (t) => {
  const program = join(t.testdir(), 'server');
  await execa`go build -o ${program} ${server('tls.go')}`;
  t.test('Shutdown', drills([program, 'Shutdown'], ['plain', ...H2], [6, 0], []));
  t.test('Close', drills([program, 'Close'], ['plain', ...H2], [0, 6], ['in-flight-lost']));
});

for (const [method, found] of [
  ['close', []],
  ['terminate', ['websocket-not-closed']],
])
  t.test(`ws, ${method}()`, async (t) => {
    const options = ['--only', 'upgrade', '--upgrade', '/', '--message', 'ping {n}'];
    const summary = await check(t.testdir(), options, node('ws.mjs', method));
    if (skippedAsDisturbed(t, summary.reasons)) return;
    t.same(summary.found, found);
    t.ok(summary.drill('upgrade').metrics.messagesReplied > 0);
  });

t.test('a control that fails names the option to try', needs('openssl'), async (t) => {
  for (const [command, options, fix] of [
    [node('http2.mjs', 'https', 'close'), [], '--protocol https'],
    [node('http2.mjs', 'h2c', 'sessions'), [], '--protocol h2c'],
    [node('http2.mjs', 'h2', 'sessions'), ['--protocol', 'h2c'], '--protocol h2.'],
    [node('grpc.mjs', 'tryShutdown'), [], '--protocol grpc.'],
    [node('grpc.mjs', 'tryShutdown', 'tls'), ['--protocol', 'grpc'], '--protocol grpc --tls'],
    [node('ws.mjs', 'close'), H2, '--protocol http.'],
    [node('http2.mjs', 'h2', 'sessions', 'client-cert'), H2, '--client-cert'],
  ])
    await t.test(fix, async (t) => {
      const summary = await check(withCertificate(t.testdir()), options, command);
      t.equal(summary.exitCode, 1);
      t.match(summary.findings[0].fix, fix);
    });
});
