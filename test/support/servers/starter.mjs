// Ways to start that are correct, or nearly. The first argument names one.
import { once } from 'node:events';
import { existsSync, linkSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const { DATA_DIR = '.', PORT, GREETING = '' } = process.env;
const at = (name) => `${DATA_DIR}/${name}`;
const server = createServer((request, response) => {
  if (request.url === '/') response.writeHead(status(), { Location: '/missing-page' }).end(GREETING);
  else response.writeHead(500).end();
});
let status = () => 302;
const listen = (port = PORT) => server.listen(port, '127.0.0.1');
process.on('SIGTERM', () => process.exit(0));

function tryLock() {
  writeFileSync(at(`${process.pid}`), '');
  try {
    linkSync(at(`${process.pid}`), at('lock'));
  } catch {
    return false;
  }
  process.on('exit', () => rmSync(at('lock'), { force: true }));
  return true;
}

function refuse() {
  console.error('could not acquire the lock');
  process.exit(1);
}

const ways = {
  refuses: () => (tryLock() ? listen() : refuse()),
  async 'listens-and-waits'() {
    status = () => 503;
    listen();
    while (!tryLock()) await sleep(20);
    status = () => 302;
  },
  async 'refuses-while-migrating'() {
    if (!existsSync(at('schema'))) {
      if (!tryLock()) refuse();
      await sleep(500);
      mkdirSync(at('schema'));
      rmSync(at('lock'));
    }
    listen();
  },
  async 'serves-half-a-schema'() {
    if (!existsSync(at('schema'))) {
      mkdirSync(at('schema'));
      await sleep(300);
      mkdirSync(at('schema/orders'));
    }
    status = () => (existsSync(at('schema/orders')) ? 302 : 500);
    listen();
  },
  async 'migrates-in-redis'() {
    const db = connect(process.env.DB_PORT, '127.0.0.1');
    const isTrue = async (command) => `${(await once(db.write(`${command}\r\n`) && db, 'data'))[0]}` === ':1\r\n';
    if (!(await isTrue('EXISTS migrated'))) {
      if (!(await isTrue('SETNX orders-table 1'))) throw new Error('orders-table exists');
      await isTrue('SETNX migrated 1');
    }
    listen();
  },
  retries: () =>
    listen().on('error', (error) => {
      console.error(error.message);
      setTimeout(listen, 300);
    }),
  moves: () => listen().on('error', () => listen(0)),
  'two-places'() {
    mkdirSync(at('cache'));
    openSync('orders.txt', 'a');
    listen();
  },
  greets() {
    console.log(`${GREETING} ${process.env.API_TOKEN} ${existsSync(DATA_DIR)}`);
    listen();
  },
};
await ways[process.argv[2]]();
