/** What an audit could not read is never called lost, and what was lost still is. */
import { execFileSync } from 'node:child_process';
import t from 'tap';
import { nextPageField } from '#harness/engine/audit/next-page';
import { wrappedIdFinder } from '#harness/engine/audit/wrapped-ids';
import { idFinder, writeIds } from '#harness/engine/load/write-ids';
import { codes, server } from '../support/cli.js';
import { playAndJudge } from '../support/experiment.js';
import { needs } from '../support/programs.js';

/** Five writes, one after another, and then a fault that could have taken any of them. */
const audited = (audit, path = '/', settings = {}) =>
  playAndJudge(
    {
      worker: { command: [process.execPath, server('listing.mjs')], env: { ROWS: '{dir}/rows' } },
      load: { requests: 5, interval: '1ms', method: 'POST', path: `${path}?n={n}`, json: { ref: '{id}' } },
      faults: [{ do: 'kill', when: { answered: 5 } }],
      audit: { within: '10ms', ...audit },
      ...settings,
    },
    'real',
  );
const isUnread = (t, run, reason) => {
  t.match(run, { verdict: 'inconclusive', reason });
  t.strictSame([run.metrics.writesLost, codes(run)], [null, []]);
};
const loses = (t, run, writesLost) => t.match(run, { verdict: writesLost ? 'fail' : 'pass', metrics: { writesLost } });

t.test('a compressed listing is read, and so are linked pages', async (t) => {
  for (const http of ['/compressed/gzip', '/compressed/deflate', '/compressed/br,gzip', '/relative', '/absolute'])
    loses(t, await audited({ http }), 0);
});

t.test('a real loss fails through each of them', async (t) => {
  for (const http of ['/compressed/br', '/relative']) loses(t, await audited({ http }, '/drop/4,5'), 2);
  loses(t, await audited({ http: '/all' }, '/drop/1,2,3,4,5'), 5);
});

t.test('a release that stores nothing is not taken for the end of a first page', async (t) => {
  const run = await audited({ command: ['cat', '{dir}/rows'] }, '/', {
    load: [
      { burst: 2, method: 'POST', json: { ref: '{id}' } },
      { burst: 3, method: 'POST', json: { ref: '{id}' }, start: 'signalled' },
    ],
    faults: [{ do: 'deploy', to: { env: { STORES: 'nothing' } }, when: { answered: 2 } }],
  });
  loses(t, run, 3);
});

t.test('a worker that stores only as it stops loses its writes to a kill', async (t) => {
  loses(t, await audited({ command: ['cat', '{dir}/rows'] }, '/buffer'), 5);
});

t.test('a listing that was not read to its end is inconclusive', async (t) => {
  for (const [http, reason] of [
    ['/compressed/zstd', /encoded as zstd.*Have the server send it uncompressed/],
    ['/corrupt', /is not valid gzip/],
    ['/loop', /pages go round in a loop/],
    ['/endless', /pages go round in a loop/],
    ['/elsewhere', /next page is on shop\.invalid/],
    ['/cursor', /meta\.next_cursor field says that there is a next page.*raise the size of a page/],
    ['/oldest', /may stop at a first page/],
    ['/newest', /lists only the newest records/],
    ['/error', /met an error \(.*the pool is closed/],
  ])
    isUnread(t, await audited({ http }), reason);
});

t.test('so is a command that exits with 0 and has not listed what is stored', async (t) => {
  for (const [command, reason] of [
    ['(head -n 2 {dir}/rows; echo "ERROR:  terminating connection" >&2) | cat', /met an error \(ERROR: terminating/],
    ['gzip < {dir}/rows', /found none of the run's ids/],
    ['cut -c 1-30 {dir}/rows', /found none of the run's ids/],
  ])
    isUnread(t, await audited({ command }), reason);
});

t.test('a store that is loading is asked again until it answers, or the time is up', async (t) => {
  const loading = 'echo LOADING Redis is loading the dataset in memory';
  const command = `echo >> {dir}/reads; if [ $(wc -l < {dir}/reads) -le 3 ]; then ${loading}; else cat {dir}/rows; fi`;
  loses(t, await audited({ command }), 0);
  loses(t, await audited({ command }, '/drop/5'), 1);
  isUnread(t, await audited({ command: loading, timeout: '2s' }), /LOADING Redis.*Raise audit\.timeout/);
});

t.test('a record that starts like an error is a record', async (t) => {
  loses(t, await audited({ command: 'sed "s/^/ERR /" {dir}/rows' }, '/drop/5'), 1);
});

t.test("redis-cli's errors are no loss", needs('redis-server', 'redis-cli'), async (t) => {
  const services = { redis: { preset: 'redis' } };
  for (const [args, reason] of [
    ['lrange orders', /met an error \(ERR wrong number of arguments/],
    [
      "eval \"for i = 1, 600 do redis.call('sadd', 'o', 'x' .. i) end\" 0 >/dev/null; redis-cli -p {redis.port} sscan o 0",
      /scan has a next page/,
    ],
    ['--no-raw nosuch', /met an error \(\(error\) ERR unknown command/],
  ])
    isUnread(t, await audited({ command: `redis-cli -p {redis.port} ${args}` }, '/', { services }), reason);
});

t.test("ids are read from sqlite3's tables, wherever a column wraps them", needs('sqlite3'), async (t) => {
  const runId = 'cfe60d9e88c1ad19b66a0123456789ab';
  const rows = Array.from({ length: 70 }, (_, index) => {
    const body = `${'note of a cafe '.repeat(5).slice(0, index)}"${writeIds(runId)(index + 1)}" added`;
    return `(${index}, '${'a bad deed, '.repeat(index % 9)}', '${body}', 'fee')`;
  });
  for (const mode of [
    'box',
    'table',
    'column',
    'markdown',
    'qbox',
    'box --wrap 10',
    'column --wrap 17',
    'box --ww',
    'list',
  ]) {
    const output = execFileSync('sqlite3', [':memory:', `.mode ${mode}`, `values ${rows.join()}`], {
      encoding: 'utf8',
    });
    const found = [];
    idFinder(runId, (write) => found.push(write))(output);
    output.split('\n').forEach(wrappedIdFinder(runId, (write) => found.push(write)));
    t.same(
      found.sort((a, b) => a - b),
      rows.map((_, index) => index + 1),
      mode,
    );
  }
  const command = `cd {dir}; sqlite3 :memory: 'create table t(ref)' '.import rows t' '.mode box' "select printf('%40s', 'a') || ref from t"`;
  loses(t, await audited({ command }), 0);
  loses(t, await audited({ command }, '/drop/5'), 1);
});

t.test('a torn line is not completed by the id below it', async (t) => {
  const runId = 'c'.repeat(32);
  const found = [];
  [writeIds(runId)(0x31).slice(0, -1), writeIds(runId)(2)].forEach(
    wrappedIdFinder(runId, (write) => found.push(write)),
  );
  t.same(found, []);
});

t.test('a body names a next page only in its envelope', async (t) => {
  for (const [listing, field] of [
    [{ next: 'http://a/?page=2', results: [] }, 'next'],
    [{ prev: null, next: 2, data: [] }, 'next'],
    [{ _links: { next: { href: '/2' } } }, '_links.next'],
    [{ '@odata.nextLink': '/2' }, '@odata.nextLink'],
    [{ nextPageToken: 'a' }, 'nextPageToken'],
    [{ data: { orders: { pageInfo: { hasNextPage: true } } } }, 'data.orders.pageInfo.hasNextPage'],
    [{ page: 1, total_pages: 3 }, 'total_pages'],
    [{ page: 3, total_pages: 3, next: null, nextPageToken: '' }],
    [{ has_more: false, next_cursor: 'a' }],
    [{ next: 51, orders: [{ next: 'ship' }] }],
    [[{ next: 'ship' }]],
  ])
    t.equal(nextPageField(listing), field);
});
