/** Other load generators, each on the client's core. Each gives the requests a second that it achieved. */

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageFile } from '../harness/worlds/os/package-files.js';
import { ON_CLIENT_CORE } from './nginx.js';

export const SECONDS = 5;
const CONNECTIONS = 50;

/** Asked for more than it can send, k6 skips requests. What it achieves peaks somewhere among these. */
const K6_RATES = [5000, 7500, 10_000, 20_000];

/** Each defines `send`, which sends one request, and another when that one has ended. */
const BARE_CLIENTS = {
  undici: `
const client = new (require('undici').Client)(url);
const handler = { onRequestStart() {}, onResponseError() {}, onResponseEnd: () => (count++, setImmediate(send)) };
const send = () => client.dispatch({ method: 'GET', path: '/' }, handler);`,
  http2: `
globalThis.session ??= require('node:http2').connect(url, { rejectUnauthorized: false });
const send = () => session.request({ ':path': '/' }).on('end', () => (count++, send())).resume();`,
};

/** One of our own HTTP clients with nothing on top, in a closed loop: the most that any tuning of exitdrill could reach. */
function bare(client: string): Peer {
  const script = `
let count = 0;
const url = process.argv[1];
for (let loop = 0; loop < ${CONNECTIONS}; loop++) { ${client} send(); }
setTimeout(() => (count = 0), 2000);
setTimeout(() => (console.log(count), process.exit()), 2000 + ${SECONDS * 1000});`;
  return async (url) => {
    const { stdout } = await execa({
      cwd: packageFile('.'),
    })`${ON_CLIENT_CORE} ${process.execPath} -e ${script} ${url}`;
    return Number(stdout) / SECONDS;
  };
}

export type Peer = (url: string, dir: string) => Promise<number>;

export const PEERS = {
  async k6(url, dir) {
    const achieved: number[] = [];
    for (const rate of K6_RATES) {
      const load = { executor: 'constant-arrival-rate', rate, duration: `${SECONDS}s`, preAllocatedVUs: 100 };
      const options = JSON.stringify({ discardResponseBodies: true, insecureSkipTLSVerify: true, scenarios: { load } });
      writeFileSync(
        join(dir, 'k6.js'),
        `import http from 'k6/http'; export const options = ${options}; export default () => { http.get('${url}'); };`,
      );
      await execa({
        cwd: dir,
      })`${ON_CLIENT_CORE} k6 run --quiet --no-usage-report --address= --summary-export k6.json k6.js`;
      achieved.push(JSON.parse(readFileSync(join(dir, 'k6.json'), 'utf8')).metrics.http_reqs.count / SECONDS);
    }
    return Math.max(...achieved);
  },
  'bare undici': bare(BARE_CLIENTS.undici),

  async autocannon(url) {
    const { stdout } = await execa`${ON_CLIENT_CORE} autocannon --json -c ${CONNECTIONS} -d ${SECONDS} ${url}`;
    return JSON.parse(stdout).requests.average;
  },
  async wrk(url) {
    const { stdout } = await execa`${ON_CLIENT_CORE} wrk -t 1 -c ${CONNECTIONS} -d ${SECONDS} ${url}`;
    return Number(/Requests\/sec:\s*([\d.]+)/.exec(stdout)?.[1]);
  },
} satisfies Record<string, Peer>;

export const HTTP2_PEERS = {
  k6: PEERS.k6,
  'bare node:http2': bare(BARE_CLIENTS.http2),

  async h2load(url) {
    const { stdout } = await execa`${ON_CLIENT_CORE} h2load -c 1 -m ${CONNECTIONS} -D ${SECONDS} ${url}`;
    return Number(/([\d.]+) req\/s/.exec(stdout)?.[1]);
  },
} satisfies Record<string, Peer>;
