import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import t from 'tap';
import { V1, V1_LATER } from '../released/project.js';
import { PERIOD, serviceFolder } from '../support/job-service.js';

const csv = (...rows) => ({ csv: ['number;customer;email;amount', ...rows].join('\n') });

function inPeriod({ data }, sql) {
  const database = new Sqlite(join(data, `periods/${PERIOD}.db`));
  const rows = database.prepare(sql).raw().all();
  database.close();
  return rows;
}

t.test('one customer gets one mail however the name is typed, and a total is named', async (t) => {
  const folder = serviceFolder(t);
  const service = await folder.start();
  const names = ['Işık Çiçek', 'IŞIK ÇİÇEK', 'IŞIK ÇIÇEK', 'isik cicek', 'Başka Dükkan'];
  const rows = names.map((name, index) => `A-${index};${name};a@example.com;1`);
  t.match(await service.finish('import', csv(...rows, 'Hepsi;Şubat;;5')), {
    total: 5,
    warnings: [/Line 7 is read as a total/],
  });
  await service.finish('mail');
  t.equal(readdirSync(join(folder.data, 'mail')).length, 2);
});

t.test('a number in another case is the same invoice, stored or still on its way', async (t) => {
  const folder = serviceFolder(t);
  const service = await folder.start('--sample', '1', '--slots', '1');
  const others = Array.from({ length: 100 }, (_, index) => `N-${index};Other;;0`);
  await service.submit('import', csv('FİŞ-1;Old;;1', ...others));
  await service.call('POST', '/jobs/1/pause', {});
  const second = csv('fiş-1;New;;2', 'f-00001;New;;3');
  t.match(await service.submit('import', { ...second, confirmed: false }), { status: 409, error: 'replaces 2' });
  await service.submit('import', second);
  await service.call('POST', '/jobs/1/resume', {});
  await service.reaches(2, ({ state }) => state === 'done');
  t.same(inPeriod(folder, 'SELECT number, customer FROM invoices WHERE amountKurus > 0 ORDER BY 1'), [
    ['F-00001', 'New'],
    ['FİŞ-1', 'New'],
  ]);
});

for (const [version, release] of [
  [1, V1],
  [2, V1_LATER],
])
  t.test(`a database of version ${version} keeps two numbers that differ only in case`, async (t) => {
    const folder = serviceFolder(t);
    cpSync(join(release, 'job-service'), folder.data, { recursive: true });
    inPeriod(
      folder,
      `INSERT INTO invoices VALUES ('AB-1', 'Upper', '', 100), ('ab-1', 'Lower', '', 200) RETURNING number`,
    );
    const before = inPeriod(folder, 'SELECT * FROM invoices ORDER BY number');
    const service = await folder.start();
    t.same(inPeriod(folder, 'SELECT * FROM invoices ORDER BY number'), before);
    t.match(await service.call('GET', '/jobs/1'), { state: 'paused', progress: 25, inDoubt: 0 });
    t.match(await service.submit('import', csv('Ab-1;New;;3')), { status: 400, error: 'could mean AB-1 or ab-1' });
    await service.finish('import', csv('ab-1;New;;3'));
    const receipts = await service.finish('thermal', { widthMm: 80 });
    t.equal(receipts.total, 62);
    t.same(String(await service.download(receipts)).match(/Upper|Lower|New/g), ['Upper', 'New']);
  });
