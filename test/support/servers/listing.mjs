// Stores the `ref` of each POST, and lists them in the way that the path says. /drop/2,3 drops those writes; /buffer stores at a stop.
import { appendFileSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { serve } from '../../../fixtures/servers/service.mjs';

const { ROWS, PORT, STORES } = process.env;
const PAGE = 2;
const COMPRESSORS = { gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync };
const buffered = [];
const store = (ref) => STORES === 'nothing' || appendFileSync(ROWS, `${ref}\n`);
appendFileSync(ROWS, '');

function compressed(value, names) {
  const plain = Buffer.from(JSON.stringify(value));
  const body = names.split(',').reduce((bytes, name) => COMPRESSORS[name]?.(bytes) ?? bytes, plain);
  return [body, { 'Content-Encoding': names }];
}

function linked(rows, page, next) {
  const isLast = page * PAGE >= rows.length;
  const link = `</first>; rel="first"${isLast ? '' : `, <${next}>; rel="next"`}`;
  return [rows.slice((page - 1) * PAGE, page * PAGE).join('\n'), { Link: link }];
}

const LISTS = {
  all: (rows) => [rows.join('\n')],
  compressed: (rows, _, names) => compressed(rows, names),
  corrupt: (rows) => [gzipSync(rows.join()).subarray(0, 30), { 'Content-Encoding': 'gzip' }],
  relative: (rows, page) => linked(rows, page, `?page=${page + 1}`),
  absolute: (rows, page) => linked(rows, page, `http://localhost:${PORT}/absolute?page=${page + 1}`),
  elsewhere: (rows, page) => linked(rows, page, `https://shop.invalid/elsewhere?page=${page + 1}`),
  loop: (rows) => linked(rows, 1, '/loop?page=2'),
  endless: (rows, page) => linked(rows, 1, `?page=${page + 1}`),
  cursor: (rows) => [JSON.stringify({ data: rows.slice(0, PAGE), meta: { next_cursor: 'abc' } })],
  oldest: (rows) => [JSON.stringify(rows.slice(0, PAGE))],
  newest: (rows) => [JSON.stringify(rows.slice(-PAGE))],
  error: () => ['{"data": null, "errors": [{"message": "the pool is closed"}]}'],
  login: (_, __, names) => compressed({ token: 'packed-token' }, names),
};

const { drain } = serve(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://listing');
  const [, how, option] = pathname.split('/');
  if (request.method === 'POST') {
    const { ref } = JSON.parse(await text(request));
    if (how === 'buffer') buffered.push(ref);
    else if (how !== 'drop' || !option.split(',').includes(searchParams.get('n'))) store(ref);
    return response.end();
  }
  const rows = readFileSync(ROWS, 'utf8').split('\n').filter(Boolean);
  const [body, headers] = LISTS[how](rows, Number(searchParams.get('page') ?? 1), option);
  response.writeHead(200, headers).end(body);
});
process.on('SIGTERM', () => {
  buffered.forEach(store);
  drain();
});
