import t from 'tap';
import { seededRandom } from '#harness/core/primitives/random';
import { labeller, plainLabel } from '#harness/worlds/real/relay/labels';

const int32 = (value) => Buffer.from(Int32Array.of(value).buffer).reverse();
const message = (type, ...texts) => {
  const body = Buffer.from(texts.map((text) => `${text}\0`).join(''));
  return Buffer.concat([Buffer.from(type), int32(body.length + 4), body]);
};
const resp = (...words) => `*${words.length}\r\n${words.map((word) => `$${word.length}\r\n${word}\r\n`).join('')}`;
const labelOf = (text) => labeller()(Buffer.from(text))?.join(' | ') ?? plainLabel(Buffer.from(text));

function postgres() {
  const label = labeller();
  label(Buffer.concat([int32(8), int32(196_608)]));
  return (...messages) => label(Buffer.concat(messages))?.join();
}

t.test('SQL is named by its verb and table, without its values', async (t) => {
  for (const [sql, expected] of [
    ['commit', 'COMMIT'],
    [`insert into "orders" (a) values ('x; drop from secret') on conflict do update set a = 1`, 'INSERT INTO orders'],
    ['/* app:shop */ select * from public.carts where id = 7 for update skip locked', 'SELECT FROM public.carts'],
    ['with due as (select id from jobs) update jobs set done = true', 'UPDATE jobs'],
    ['BEGIN; DELETE FROM events_2026_12; COMMIT', 'BEGIN, DELETE FROM events_*, COMMIT'],
    ["select pg_advisory_lock('hunter2')", 'SELECT'],
  ])
    t.equal(postgres()(message('Q', sql)), expected);
});

t.test('a prepared statement keeps its name, and a password or a goodbye shows nothing', async (t) => {
  const label = postgres();
  t.equal(label(message('p', 'hunter2')), 'log in');
  t.equal(label(message('P', 's1', 'update stock set n = $1'), message('S')), 'prepare UPDATE stock');
  t.equal(label(message('B', '', 's1', 'hunter2'), message('E', ''), message('S')), 'UPDATE stock');
  t.equal(label(Buffer.from('Bob, and the rest of a long value')), undefined);
  t.equal(label(message('X')), '');
});

t.test('Redis and HTTP are named by command and key or path, with ids masked', async (t) => {
  for (const [text, expected] of [
    [resp('lpush', 'jobs', 'hunter2'), 'LPUSH jobs'],
    [resp('set', 'cart:3f2b8c1e-aaaa-4bbb-8ccc-0123456789ab', '{}'), 'SET cart:*'],
    [resp('get', 'user:ada@example.com'), 'GET user:*'],
    [resp('ping') + resp('incr', 'n'), 'PING | INCR n'],
    [resp('AUTH', 'hunter'), 'AUTH'],
    [resp('multi') + resp('incr', 'n') + resp('exec'), 'MULTI, INCR n, EXEC'],
    [resp('evalsha', 'abcdef0123456789', '1', 'bull:mail:17', 'x'), 'EVALSHA abcdef0 bull:mail:*'],
    ['SADD orders 17\r\n', 'SADD orders'],
    ['POST /v1/charges/ch_3MtwBwLkdIwHu7ix?key=hunter HTTP/1.1\r\nHost: a\r\n\r\n', 'POST /v1/charges/*'],
    ['\x20\0\0\0\x03UPDATE stock SET n = 1', 'UPDATE stock'],
    ['\x17\x03\x03\0\x20abc', 'encrypted message'],
  ])
    t.equal(labelOf(text), expected);
});

t.test('a random id gives one label, and any bytes give a printable one', async (t) => {
  const random = seededRandom(31);
  const textOf = (alphabet, length) =>
    Array.from({ length }, () => alphabet[Math.floor(random() * alphabet.length)]).join('');
  const base64 = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_';
  const labels = Array.from({ length: 300 }, () => labelOf(resp('GET', `sess:${textOf(base64, 21)}`)));
  t.same(new Set(labels), new Set(['GET sess:*']));
  for (let round = 0; round < 300; round++) {
    const bytes = Buffer.from(Array.from({ length: random() * 60 }, () => (random() < 0.3 ? 0 : random() * 256)));
    const label = (round % 2 ? postgres()(bytes) : labeller()(bytes)?.join()) || plainLabel(bytes);
    if (!/^[ -~…]+$/.test(label)) t.fail(JSON.stringify(label));
  }
});
