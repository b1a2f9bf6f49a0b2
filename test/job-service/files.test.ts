import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { readInvoices } from '../../fixtures/job-service/dist/csv/invoices.js';
import { append, close } from '../../fixtures/job-service/dist/growing-zip.js';
import { unzip } from '../../fixtures/job-service/drill/archive.mjs';

t.test('a worker that wakes after its successor has finished cannot damage the archive', async (t) => {
  const root = t.testdir();
  const entry = (name, size) => [{ name, bytes: Buffer.alloc(size, name) }];
  const [old, successor] = ['1', '2'].map((attempt) => {
    mkdirSync(join(root, attempt));
    return { root, file: `${attempt}/a.zip` };
  });
  const first = await append({ ...old, batches: [] }, entry('a', 10));
  await append({ ...old, batches: [first] }, entry('never committed', 5000));

  const batches = [first, await append({ ...successor, batches: [first] }, entry('b', 20))];
  await close({ ...successor, batches });
  await append({ ...old, batches: [first] }, entry('late', 999));
  const files = await unzip(readFileSync(join(root, successor.file)));
  t.same(
    files.map(({ name, content, intact }) => [name, content.length, intact]),
    [
      ['a', 10, true],
      ['b', 20, true],
    ],
  );
});

t.test('a CSV file is read the same however it was saved', async (t) => {
  const expected = [{ number: 'A-1', customer: 'Şişli Fırını', email: 'a@example.com', amountKurus: 123_450 }];
  for (const csv of [
    'number,customer,email,amount\nA-1,Şişli Fırını,a@example.com,1234.5',
    '\uFEFFNumber;Customer;Email;Amount\r\nA-1;Şişli Fırını;a@example.com;1.234,50 TL\r\n;;;\r\n',
    'Ocak faturaları\n\namount\temail\tnote\tcustomer\tnumber\r"1,234.50"\ta@example.com\t\t Şişli  Fırını \tA-1',
  ]) {
    t.same(readInvoices(csv), expected);
  }
  t.throws(() => readInvoices('number,customer,email,amount\nA-1,\uFFFDi\uFFFDli,a@example.com,1'), /not UTF-8/);
});
