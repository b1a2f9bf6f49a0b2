// An app that keeps orders in store.mjs, or with no store in STORE_FILE. FAULT chooses how it goes wrong.
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { get, request as send } from 'node:http';
import { text } from 'node:stream/consumers';
import { serve } from '../../../fixtures/servers/service.mjs';

const { STORE_PORT, STORE_FILE, EXITDRILL_EFFECTS, FAULT, LABEL = 'none' } = process.env;
const TOKEN = `tok-${process.pid}-zebra`;
let brokenUntil = 0;

function ask(path, body) {
  if (performance.now() < brokenUntil) throw new Error('no connection');
  return new Promise((resolve, reject) => {
    const options = { host: '127.0.0.1', port: STORE_PORT, path, method: body ? 'POST' : 'GET', agent: false };
    send(options, (response) => text(response).then(resolve, reject))
      .on('error', reject)
      .end(body);
  });
}

async function store(ref) {
  if (STORE_PORT) await ask('/', ref);
  else appendFileSync(STORE_FILE, `${ref}\n`);
  if (EXITDRILL_EFFECTS) appendFileSync(EXITDRILL_EFFECTS, `done ${ref}\n`);
}

/** Each gives a status. */
const WRITES = {
  kept: (ref) => store(ref).then(() => 200),
  lost: () => 200,
  repeated: (ref) => Promise.all([store(ref), store(ref)]).then(() => 200),
  unconfirmed: (ref) => store(ref).then(() => 503),
  failed: () => 500,
};

async function answer({ url, method, headers }, body) {
  const { pathname, searchParams } = new URL(url, 'http://shop');
  if (pathname === '/login') {
    console.log(`login with ${body} gets ${TOKEN}`);
    return [JSON.parse(body).password === 'open-sesame' ? 200 : 401, JSON.stringify({ token: TOKEN })];
  }
  if (FAULT === 'needs-login' && headers.authorization !== `Bearer ${TOKEN}`) return [401, 'log in first'];
  if (pathname === '/held') return [200, await ask('/held')];
  if (method === 'GET') return [200, STORE_PORT ? await ask('/') : readFileSync(STORE_FILE)];
  // The requests of a phase take turns at the outcomes that are listed.
  const outcomes = (searchParams.get('as') ?? 'kept').split(',');
  const outcome = FAULT === 'forgets' ? 'lost' : outcomes[(Number(searchParams.get('n') ?? 1) - 1) % outcomes.length];
  return [await WRITES[outcome](JSON.parse(body).ref), ''];
}

const { drain } = serve(async (request, response) => {
  const [status, body] = await text(request)
    .then((sent) => answer(request, sent))
    .catch(({ message }) => [502, message]);
  response.writeHead(status).end(body);
});
process.on('SIGTERM', drain);

// These hold a connection to the store, as a pool does, and so notice when it goes.
const ON_BREAK = {
  exits: () => process.exit(1),
  'never-reconnects': () => (brokenUntil = Infinity),
  'reconnects-slowly': () => (brokenUntil = performance.now() + 1000),
};
if (ON_BREAK[FAULT]) {
  const [watch] = await once(get(`http://127.0.0.1:${STORE_PORT}/watch`), 'response');
  watch.on('error', ON_BREAK[FAULT]);
}
console.log(`shop is up, label ${LABEL}`);
