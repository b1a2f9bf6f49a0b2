// @grpc/grpc-js. The first argument is the method that stops it, and a second one, "tls", takes the current folder's files.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';

const [stop, tls] = process.argv.slice(2);
const orders = [];
const watchers = new Set();
const server = new grpc.Server();
server.addService(loadSync(fileURLToPath(new URL('shop.proto', import.meta.url)))['shop.Orders'], {
  LogIn: (_, done) => done(null, { token: 'a-long-token' }),
  Slow: (_, done) => setTimeout(done, 300, null, {}),
  Place({ request, metadata }, done) {
    if (metadata.get('authorization')[0] !== 'a-long-token')
      return done({ code: grpc.status.UNAUTHENTICATED, details: 'log in first' });
    orders.push(request);
    done(null, request);
  },
  List(call) {
    for (const order of orders) call.write(order);
    call.end();
  },
  Watch(call) {
    watchers.add(call);
    call.write({});
  },
});

const [SERVING, NOT_SERVING] = [1, 2];
const asBytes = (bytes) => bytes;
const health = (call, done) =>
  done(null, Buffer.from([8, call.request.includes('shop.Closed') ? NOT_SERVING : SERVING]));
server.register('/grpc.health.v1.Health/Check', health, asBytes, asBytes, 'unary');

const credentials = tls
  ? grpc.ServerCredentials.createSsl(null, [
      { cert_chain: readFileSync('cert.pem'), private_key: readFileSync('key.pem') },
    ])
  : grpc.ServerCredentials.createInsecure();
server.bindAsync(`127.0.0.1:${process.env.PORT}`, credentials, () => {});
process.on('SIGTERM', () => {
  if (stop === 'tryShutdown') for (const call of watchers) call.end();
  server[stop](() => {});
});
