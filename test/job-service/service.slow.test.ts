import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { SMTPServer } from 'smtp-server';
import t from 'tap';
import { request } from 'undici';
import { auditArchive, unzip } from '../../fixtures/job-service/drill/archive.mjs';
import { PERIOD, serviceFolder, until } from '../support/job-service.js';
import { needs } from '../support/programs.js';

const CSV =
  'number,customer,email,amount\nA-1,ÇĞİÖŞÜ çğıöşü,a@example.com,1234.50\nA-2,"=SUM(A1), <b>",b@example.com,7\n';
const OWN = { period: '2026-02' };

t.test('every type of job makes real output, with Turkish intact and text kept as text', async (t) => {
  const folder = serviceFolder(t);
  const service = await folder.start();
  await service.finish('import', { ...OWN, csv: CSV });
  const output = async (type, params) => service.download(await service.finish(type, { ...OWN, ...params }));

  const [pdf] = await unzip(await output('invoices'));
  await t.test('PDF', needs('pdftotext'), async (t) => {
    t.match((await execa('pdftotext', ['-', '-'], { input: pdf.content })).stdout, /ÇĞİÖŞÜ çğıöşü.*₺1\.234,50/s);
  });
  const workbook = (await unzip(await output('spreadsheet'))).map(({ content }) => content.toString()).join();
  t.match(workbook, /ÇĞİÖŞÜ çğıöşü.*=SUM\(A1\), &lt;b&gt;/s);
  t.notMatch(workbook, '<f>');
  for (const [widthMm, columns] of [
    [58, 32],
    [80, 48],
    [90, 54],
    [120, 72],
  ]) {
    const lines = (await output('thermal', { widthMm })).toString().split('\n');
    t.same([Math.max(...lines.map(({ length }) => length)), lines[3]], [columns, 'ÇĞİÖŞÜ çğıöşü'], `${widthMm} mm`);
  }
  t.match(await service.finish('mail', OWN), { output: null, stepsMs: { query: Number, send: Number } });
  t.equal(readdirSync(join(folder.data, 'mail')).length, 2);
});

t.test('a bad request gets a 4xx that names the cause', async (t) => {
  const service = await serviceFolder(t).start('--sample', '1');
  const csv = (text) => ({ type: 'import', period: PERIOD, csv: text });
  await service.finish('thermal', { widthMm: 58 });
  for (const [path, body, status, error] of [
    ['/jobs', '{', 400, 'not valid JSON'],
    ['/jobs', { type: '../main' }, 400, 'is not a type of job. Use one of: import, invoices'],
    ['/jobs', { type: 'invoices', period: '../x' }, 400, 'period: must be a year and a month'],
    ['/jobs', { type: 'invoices', period: '1999-01' }, 404, 'has no invoices'],
    ['/jobs', { type: 'thermal', period: PERIOD, widthMm: 60 }, 400, /widthMm.*58/],
    ['/jobs', csv(CSV.replace('1234.50', '1.234')), 400, 'Line 2: amount "1.234" must be'],
    ['/jobs', csv(CSV.replace('1234.50', '1234,50')), 400, 'Line 2: it has more cells than headings'],
    ['/jobs', csv(CSV.replace('A-2', 'A-1')), 400, 'Line 3: the number A-1 is also on line 2'],
    ['/jobs', csv('x'.repeat(11 * 2 ** 20)), 413, 'over the limit'],
    ['/jobs/9/pause', {}, 404, 'There is no job 9'],
    ['/jobs/1/pause', {}, 409, 'Job 1 is done, so it cannot pause'],
  ]) {
    t.match(await service.call('POST', path, body), { status, error }, String(error));
  }
});

t.test("other sites' pages cannot work the controls", async (t) => {
  const service = await serviceFolder(t).start('--sample', '1');
  const job = { type: 'mail', period: PERIOD };
  t.equal((await service.call('POST', '/jobs', job, { origin: 'http://other.example' })).status, 403);
  t.equal((await service.call('POST', '/jobs/1/cancel', {}, { 'sec-fetch-site': 'same-site' })).status, 403);
  t.equal((await service.call('POST', '/jobs', job, { 'content-type': 'text/plain' })).status, 415);
  const rebound = await request(`${service.url}/jobs`, { headers: { host: 'other.example' } });
  t.same(
    [rebound.statusCode, await rebound.body.json()],
    [403, { error: 'The Host header names another machine. Use 127.0.0.1.' }],
  );
  t.equal((await service.call('GET', '/jobs/1')).status, 404);
});

t.test('jobs wait for a slot, a second service is refused, and a clean stop loses no work', async (t) => {
  const folder = serviceFolder(t);
  const first = await folder.start('--sample', '100', '--slots', '1');
  await first.submit('invoices');
  await first.submit('spreadsheet');
  t.match(await first.call('GET', '/jobs/2'), { state: 'queued' });
  t.match(await folder.launch(), { exitCode: 1, stderr: 'Another job service holds' });
  await first.reaches(1, ({ progress }) => progress > 0);
  first.child.kill();
  t.equal((await first.child).exitCode, 0);

  const second = await folder.start();
  const [job] = await Promise.all([1, 2].map((id) => second.reaches(id, ({ state }) => state === 'done')));
  t.same(await auditArchive(await second.download(job)), { archived: 100, valid: 100, distinct: 100 });
  t.equal(folder.logged('start'), 200);
});

t.test('after a crash a mail can go twice, under the same Message-ID', async (t) => {
  const folder = serviceFolder(t);
  const mails = () =>
    readdirSync(join(folder.data, 'mail')).map((file) => readFileSync(join(folder.data, 'mail', file), 'utf8'));
  const first = await folder.start('--sample', '100');
  await first.submit('mail');
  await until(() => mails().length > 0);
  first.child.kill('SIGKILL');
  await first.child;

  await (await folder.start()).reaches(1, ({ state }) => state === 'done');
  const ids = mails().flatMap((mail) => /^Message-ID: (.+)$/m.exec(mail)?.[1] ?? []);
  t.equal(new Set(ids).size, 100);
  t.ok(ids.length <= 101, `${ids.length} were sent`);
});

t.test('a failed job says why, and can be resumed', async (t) => {
  const folder = serviceFolder(t);
  const refusing = createServer((socket) => socket.end('554 No mail today\r\n')).listen(0, '127.0.0.1');
  t.teardown(() => refusing.close());
  await once(refusing, 'listening');
  const first = await folder.start('--sample', '3', '--smtp', `smtp://127.0.0.1:${refusing.address().port}`);
  await first.submit('mail');
  t.match(await first.reaches(1, ({ state }) => state === 'failed'), {
    error: 'No mail today',
    controls: ['resume', 'cancel'],
  });
  first.child.kill();
  await first.child;
  const second = await folder.start();
  await second.call('POST', '/jobs/1/resume');
  t.match(await second.reaches(1, ({ state }) => state === 'done'), { progress: 3, error: null });
});

t.test('a submission that is repeated makes one job, and a second mailing must be confirmed', async (t) => {
  const service = await serviceFolder(t).start('--sample', '2');
  const post = (more, key) =>
    service.call('POST', '/jobs', { type: 'mail', period: PERIOD, ...more }, key && { 'idempotency-key': key });
  t.match(await Promise.all([post({}, 'a'), post({}, 'a')]), [
    { status: 202, id: 1 },
    { status: 202, id: 1 },
  ]);
  t.match(await post({ type: 'invoices' }, 'a'), { status: 409, error: 'another job' });
  t.match(await post(), { status: 409, needsConfirmation: true });
  t.match(await post({ confirmed: true }), { status: 202, id: 2 });
  t.match(await service.reaches(2, ({ state }) => state === 'done'), { warnings: [/No mail leaves this machine/] });
});

t.test('a job keeps the invoices that it was submitted with, and a partial file says so', async (t) => {
  const service = await serviceFolder(t).start('--sample', '3000');
  await service.submit('thermal', { widthMm: 80 });
  await service.call('POST', '/jobs/1/pause', {});
  const paused = await service.reaches(1, ({ state }) => state === 'paused');
  t.match((await fetch(service.url + paused.output)).headers.get('content-disposition'), /\.partial-\d+-of-3000\.txt/);
  const csv = 'number,customer,email,amount\nF-03000,Yeni 李,a@example.com,1.00';
  t.match(await service.submit('import', { csv, confirmed: false }), { status: 409, error: /F-03000: .* → Yeni/ });
  await service.finish('import', { csv, confirmed: true });
  await service.call('POST', '/jobs/1/resume', {});
  t.notMatch(String(await service.download(await service.reaches(1, ({ state }) => state === 'done'))), 'Yeni');
  t.match(String(await service.download(await service.finish('thermal', { widthMm: 80 }))), 'Yeni');

  await service.finish('import', { ...OWN, csv });
  t.match(await service.finish('invoices', OWN), { warnings: [/F-03000: the font cannot print 李/] });
});

t.test('mail goes over TLS with a login, from the sender, once to each customer', needs('openssl'), async (t) => {
  const dir = t.testdir();
  await execa({
    cwd: dir,
  })`openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem`;
  const received = [];
  const smtp = new SMTPServer({
    secure: true,
    key: readFileSync(join(dir, 'key.pem')),
    cert: readFileSync(join(dir, 'cert.pem')),
    closeTimeout: 100,
    onAuth: ({ username, password }, _, done) =>
      password === 'p@ss' ? done(null, { user: username }) : done(new Error('Wrong password')),
    onData: (mail, { envelope }, done) =>
      text(mail).then(() => done(null, received.push([envelope.mailFrom.address, envelope.rcptTo[0].address]) && 'ok')),
  }).on('error', () => {});
  const listener = smtp.listen(0, '127.0.0.1');
  t.teardown(() => smtp.close());
  await once(listener, 'listening');
  const csv = 'number;customer;email;amount\nT-1;Işık;isik@example.com;1\nT-2;Işık;isik@example.com;2\nT-3;Şule;;3';
  const mailWith = async (password) => {
    const url = `smtps://billing:${password}@127.0.0.1:${listener.address().port}`;
    const service = await serviceFolder(t, { NODE_EXTRA_CA_CERTS: join(dir, 'cert.pem') }).start(
      '--smtp',
      url,
      '--from',
      'Su İdaresi <su@example.org>',
    );
    await service.finish('import', { csv });
    return service.reaches((await service.submit('mail')).id, ({ state }) => state === 'done' || state === 'failed');
  };
  t.match(await mailWith('wrong'), { state: 'failed', progress: 0, error: 'Wrong password' });
  t.match(await mailWith('p%40ss'), {
    state: 'done',
    total: 2,
    leftUndone: 1,
    warnings: [/Şule \(T-3\): there is no address/],
  });
  t.same(received, [['su@example.org', 'isik@example.com']]);
});

t.test('an import asks about one that has not finished, and cannot be overwritten by it', async (t) => {
  const service = await serviceFolder(t).start();
  const rows = (count, customer) =>
    ['number,customer,email,amount', ...Array.from({ length: count }, (_, n) => `A-${n},${customer},,1.00`)].join('\n');
  await service.submit('import', { csv: rows(20_000, 'Old') });
  await service.call('POST', '/jobs/1/pause', {});
  await service.reaches(1, ({ state }) => state === 'paused');
  const csv = rows(1, 'New');
  t.match(await service.submit('import', { csv, confirmed: false }), { status: 409, error: /A-0: Old.* → New/ });
  t.match(await service.submit('import', { csv, confirmed: true }), { state: 'queued', waitsFor: 1 });
  await service.call('POST', '/jobs/1/resume', {});
  await service.reaches(2, ({ state }) => state === 'done');
  t.match(await service.submit('import', { csv, confirmed: false }), { error: /A-0: New.* → New/ });
});

/** A service whose workers each run this code first. */
function withWorkersThat(t, code) {
  const preload = join(t.testdir({ 'first.cjs': `if (process.send) { ${code} }` }), 'first.cjs');
  return serviceFolder(t, { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` });
}
const blockFor = (ms) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms})`;

t.test('a worker that is slow to start is not taken for dead', async (t) => {
  const service = await withWorkersThat(t, blockFor(2500)).start('--sample', '1', '--reap-after-ms', '1500');
  await service.submit('thermal', { widthMm: 58 });
  t.match(await service.call('GET', '/jobs/1'), { state: 'running', heartbeatAgeMs: null });
  t.match(await service.reaches(1, ({ state, attempt }) => state === 'done' || attempt > 1), { attempt: 1 });
});

t.test('a worker that never starts is killed and replaced', async (t) => {
  const folder = withWorkersThat(t, `console.log('worker', process.pid); ${blockFor(60_000)}`);
  const service = await folder.start('--sample', '1', '--reap-after-ms', '1000', '--start-within-ms', '1000');
  let log = '';
  service.child.stdout.on('data', (chunk) => (log += chunk));
  await service.submit('thermal', { widthMm: 58 });
  t.match(await service.reaches(1, ({ state }) => state === 'dead'), { attempt: 3, error: 'did not start in time' });
  const [, firstPid] = /^worker (\d+)/m.exec(log);
  t.throws(() => process.kill(Number(firstPid), 0), { code: 'ESRCH' });
});
