// Stores a record for each POST, under an id of its own choice, and serves them in the way that the path says.
// IDS: uuid, count (goes on from the last stored id) or same. DROP: the values of ?n= that are answered and not stored.
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { serve } from '../../../fixtures/servers/service.mjs';

const { ROWS, PORT, IDS = 'uuid', DROP = '', EXITDRILL_EFFECTS } = process.env;
const PAGE = 2;
const stored = () => readFileSync(ROWS, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
appendFileSync(ROWS, '');
let last = stored().at(-1)?.id ?? 0;
const NEW_ID = { uuid: randomUUID, count: () => ++last, same: () => 'created' };
const asked = new Set();

function page(rows, from, envelope) {
  const next = from + PAGE < rows.length ? from + PAGE : null;
  return [200, { rows: rows.slice(from, from + PAGE), total: 5, ...envelope(next) }];
}

const READS = {
  records: ({ row }) => (row ? [200, row] : [404, 'no such record']),
  gone: ({ row }) => (row ? [200, row] : [410, '']),
  own: ({ row, request }) => (request.headers.cookie === `user=${row?.user}` ? [200, row] : [404, '']),
  app: () => [200, '<html>'],
  filter: ({ rows, query }) => [200, rows.filter(({ id }) => String(id) === query.get('id'))],
  flaky: (read) => (asked.size < asked.add(read.request.url).size ? [500, ''] : READS.records(read)),
  late: (read) => (asked.size < asked.add(read.request.url).size ? [404, ''] : READS.records(read)),
  broken: ({ row }) => (row ? [200, row] : [500, 'row is undefined']),
  all: ({ rows }) => [200, rows],
  address: ({ rows, from }) =>
    page(rows, from, (next) => ({ links: { next: next && `http://localhost:${PORT}/address?from=${next}` } })),
  cursor: ({ rows, from }) => page(rows, from, (next) => ({ cursor: next ?? from, has_more: next !== null })),
  loop: ({ rows, from }) => page(rows, from, () => ({ next: `?from=${from === 2 ? 4 : 2}` })),
  fails: ({ rows, from }) => (from ? [500, 'no page'] : page(rows, from, (next) => ({ next: `?from=${next}` }))),
};

const { drain } = serve((request, response) => {
  const { pathname, searchParams: query } = new URL(request.url, 'http://records');
  const [, how, wanted] = pathname.split('/');
  const user = query.get('n');
  if (request.method === 'POST') {
    const id = query.get('id') ?? NEW_ID[IDS]();
    if (!DROP.split(',').includes(user)) appendFileSync(ROWS, `${JSON.stringify({ id, user, item: { id: 4 } })}\n`);
    if (EXITDRILL_EFFECTS && !DROP.split(',').includes(user)) appendFileSync(EXITDRILL_EFFECTS, `done ${id}\n`);
    const headers = { 'Set-Cookie': `user=${user}; Path=/`, Location: `/records/${id}` };
    return response.writeHead(how === 'fails' && user === '2' ? 500 : 201, headers).end(JSON.stringify({ id }));
  }
  const rows = stored();
  const row = rows.find(({ id }) => String(id) === wanted);
  if (request.method === 'DELETE')
    writeFileSync(ROWS, rows.map((each) => (each === row ? '' : `${JSON.stringify(each)}\n`)).join(''));
  const [status, body] = READS[how]?.({ request, query, rows, row, from: Number(query.get('from')) }) ?? [404, ''];
  response.writeHead(status).end(JSON.stringify(body));
});
process.on('SIGTERM', drain);
