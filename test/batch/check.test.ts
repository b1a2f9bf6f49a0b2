/** A kill at a step does not depend on timing, so these run for real. */
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import t from 'tap';
import { codes, exitdrill, exitdrillJson, ROOT, unwrapped } from '../support/cli.js';
import { needs } from '../support/programs.js';

const INVOICES = [join(ROOT, 'fixtures/batch/invoices.sh'), '{dir}'];
const traced = needs('strace');

async function crash(cwd, options, ...command) {
  const { document } = await exitdrillJson(cwd, ['check', '--only', 'crash', '--batch', ...options, '--', ...command]);
  return { ...document, found: codes(document), seen: document.findings.map(({ message }) => message).join(' ') };
}

for (const [fault, found, seen] of [
  [
    'appends',
    ['rerun-differs'],
    /killed before `disk: write invoices.txt` number 2.* 6 lines.*\(1 repeated: `customer 1 /,
  ],
  ['marks-first', ['rerun-differs'], /invoices.txt is missing/],
  ['lock-file', ['rerun-fails'], /The rerun exited \(code 1\)/],
  ['', [], /^$/],
])
  t.test(`a kill and a rerun: ${fault || 'the correct twin'}`, traced, async (t) => {
    const summary = await crash(t.testdir(), ['--env', `FAULT=${fault}`], ...INVOICES);
    t.same([summary.verdict, summary.found], [fault ? 'fail' : 'pass', found]);
    t.match(summary.seen, seen);
  });

t.test('SQLite is compared by its rows', { skip: traced.skip || needs('sqlite3').skip }, async (t) => {
  const insert = (id) =>
    `INSERT INTO bill (customer, token) SELECT ${id}, hex(randomblob(8)) WHERE NOT EXISTS (SELECT 1 FROM bill WHERE customer = 2);`;
  const load = (sql) =>
    crash(
      cwd,
      [],
      'sqlite3',
      '{dir}/db',
      `PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS bill (id INTEGER PRIMARY KEY, customer, token); ${sql}`,
    );
  const cwd = t.testdir();
  t.equal((await load(`BEGIN; ${insert(1)} ${insert(2)} COMMIT;`)).verdict, 'pass');
  t.match((await load(`${insert(1)} ${insert(2)}`)).seen, /db \(table bill\) has 3 lines.*\(1 repeated: `1, '/);
});

t.test('an archive is compared by what it holds, and the input stays as it was', traced, async (t) => {
  const cwd = t.testdir({ in: { a: 'a\n' } });
  const pack = 'touch in/a; tar -cf - in | gzip >b.tgz';
  t.equal((await crash(cwd, ['--input', 'in'], `cd {dir}; ${pack}`)).verdict, 'pass');
  const { seen } = await crash(cwd, ['--input', 'in'], `cd {dir}; [ -e b.tgz ] || { ${pack}; rm in/a; }`);
  t.match(seen, /b.tgz has 0 lines.* missing, such as `in\/`/);
  t.same(readdirSync(join(cwd, 'in')), ['a']);
});

t.test('no result is no pass', async (t) => {
  const cwd = t.testdir();
  t.match(await crash(cwd, [], 'true'), { verdict: 'inconclusive', reason: /changed nothing in \{dir\}.*--env/ });
  t.match(await crash(cwd, [], 'false'), {
    verdict: 'inconclusive',
    reason: /with no interruption, the command exited \(code 1\)/,
  });
  t.match(await crash(cwd, ['--timeout', '200ms'], 'sleep', '9'), {
    verdict: 'inconclusive',
    reason: /raise --timeout/,
  });
});

t.test('a command that changes files of the user is run once, and never killed', traced, async (t) => {
  const cwd = t.testdir({ old: '' });
  t.match(await crash(cwd, [], 'echo a >>mine; echo a >{dir}/out'), {
    verdict: 'inconclusive',
    reason: /changed \S+mine, outside/,
  });
  t.equal(readFileSync(join(cwd, 'mine'), 'utf8'), 'a\n');
  t.match((await crash(cwd, [], 'rm -f old; echo a >{dir}/out')).reason, /changed \S+old, outside/);
  t.match((await crash(cwd, [], 'mkdir job.lock; echo a >{dir}/out; rmdir job.lock')).reason, /job.lock, outside/);
  const afterLogs = 'for n in 1 2 3 4 5 6; do echo a >$n.log; done; echo a >ledger; echo a >{dir}/out';
  t.match((await crash(cwd, [], afterLogs)).reason, /changed \S+ledger, outside/, 'logs do not hide it');
});

t.test('a command that talks to a server of the user is run once, unless that is allowed', traced, async (t) => {
  const cwd = t.testdir({
    'send.cjs': `require('net').connect(process.argv[2]).end('a').resume();
      require('fs').writeFileSync(process.env.EXITDRILL_DIR + '/out', 'a');`,
  });
  let connections = 0;
  const listening = async (address) => {
    const server = createServer((socket) => socket.resume().on('end', () => connections++)).listen(address);
    t.teardown(() => server.close());
    await once(server, 'listening');
    return server.address();
  };
  const send = (options, to) => crash(cwd, options, process.execPath, 'send.cjs', String(to));
  const { port } = await listening({ host: 'localhost', port: 0 });
  t.match(await send([], port), { verdict: 'inconclusive', reason: new RegExp(`port ${port},.* --exclude :${port}`) });
  const socket = await listening(join(tmpdir(), `mysql-${process.pid}.sock`));
  t.match(await send([], socket), { verdict: 'inconclusive', reason: `talked to ${socket}` });
  t.equal(connections, 2);
  const args = ['check', '--batch', '--only', 'control', '--exclude', `:${port}`, '--', process.execPath, 'send.cjs'];
  t.match(await exitdrill(cwd, [...args, String(port)]), { stdout: /control +PASS/ });
});

t.test('a service starts empty in each round, and its audit and invariants judge', needs('redis-server'), async (t) => {
  const redis = 'redis-cli -p {db.port}';
  const experiment = {
    kind: 'batch',
    services: { db: { preset: 'redis' } },
    prepare: { command: `${redis} rpush due a b` },
    worker: {
      command: `while id=$(${redis} lindex due 0); [ -n "$id" ]; do ${redis} rpush paid $id; ${redis} lpop due; done`,
    },
    moments: 4,
    audit: { command: `${redis} lrange paid 0 -1` },
    invariants: { 'two are paid': { command: `${redis} llen paid`, output: '2', within: '0' } },
  };
  const cwd = t.testdir({ 'pay.yaml': JSON.stringify(experiment) });
  const { document } = await exitdrillJson(cwd, ['check', '--experiment', 'pay.yaml', '--only', 'crash']);
  t.same(codes(document), ['invariant-broken', 'rerun-differs']);
  t.match(document.findings[1].message, /killed before `db: LPOP due`.* the audit's output has 3 lines/);
});

t.test('errors are accepted, and drills saved, as for a server', traced, async (t) => {
  const cwd = t.testdir();
  const command = ['sh', '-c', 'cd "$EXITDRILL_DIR"; mkdir lock && echo a >out && rmdir lock'];
  t.equal((await crash(cwd, ['--accept', '--save', 'saved'], ...command)).verdict, 'pass');
  t.match(await crash(cwd, [], ...command), {
    verdict: 'pass',
    findings: [{ code: 'rerun-fails', acceptedBy: 'baseline' }],
  });
  const { exitCode, stdout } = await exitdrill(cwd, ['run', 'saved/crash.yaml']);
  t.equal(exitCode, 1);
  t.match(unwrapped(stdout), /mkdir: .*exists.* rerun-fails/);
});

t.test('options and commands that do not fit are refused', async (t) => {
  const cwd = t.testdir({ 'job.yaml': 'kind: batch\nworker: { command: "true" }' });
  for (const [args, message] of [
    ['check --batch --path / -- true', '--path: does not apply to a batch command'],
    ['check --input in -- true', '--input: does not apply to a server'],
    ['run --sim job.yaml', 'cannot be simulated'],
    ['hunt job.yaml', 'check --experiment'],
  ])
    t.match(await exitdrill(cwd, args.split(' ')), { exitCode: 2, stderr: message });
});
