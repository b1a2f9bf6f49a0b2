import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { readInvoices } from '../../fixtures/job-service/dist/csv/invoices.js';
import { pdfNames } from '../../fixtures/job-service/dist/file-names.js';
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

const HEAD = 'number;customer;email;amount\n';
const invoice = (more) => ({ number: 'A-1', customer: 'Işık', email: 'a@example.com', amountKurus: 1250, ...more });

t.test('files as Turkish Excel saves them', async (t) => {
  for (const [csv, more] of [
    ['\uFEFFŞubat 2026;;;\r\nFatura no;Müşteri;E-posta;Tutar (₺)\r\nA-1;Işık;a@example.com;12,50\r\n'],
    ['NUMBER;CUSTOMER;EMAİL;AMOUNT\nA-1;Işık;a@example.com;₺12,50'],
    [`Şubat "faturaları" (ad, email, tutar);;;\n${HEAD}A-1;Işık;a@example.com;12,50`],
    [`${HEAD}A-1;Işık;a@example.com;12,50\n;TOPLAM;;12,50`],
    ...[';;TOPLAM', ';;', '-;Toplam Tutar;', 'Ara Toplam;Şubat;'].map((label) => [
      `${HEAD}A-1;Işık;a@example.com;12,50\n${label};12,50`,
    ]),
    [`${HEAD}A-1;Total;a@example.com;12,50`, { customer: 'Total' }],
    [`${HEAD}ŞUB-001;Işık;a@example.com;12,50`, { number: 'ŞUB-001' }],
    [`${HEAD}2026/001;Işık;;12,50`, { number: '2026/001', email: '' }],
    ...['-12,50', '-₺12,50', '(12,50)'].map((amount) => [
      `${HEAD}A-1;Işık;a@example.com;${amount}`,
      { amountKurus: -1250 },
    ]),
  ])
    t.same(readInvoices(csv), [invoice(more)], csv);
});

t.test('what could be misread is refused with its cause', async (t) => {
  for (const [csv, cause] of [
    [`${HEAD}A-1;Işık;a@example.com;12 TL 50`, /Line 2: .* no currency inside it/],
    [`${HEAD}A-1;Işık;a@example.com;1.250`, /thousands or for decimals/],
    ['number,customer,email,amount,note\nA-1,Işık,a@example.com,1234,50', /1234,50 may be one amount or two cells/],
    ...['1,234.50', '1,250', '1 234,50', '12,50-', '1234,50\nA-2,Şule,b@example.com,12.50,'].map((amount) => [
      `number,customer,email,amount,note\nA-1,Işık,a@example.com,${amount}`,
      /Line 2: .* may be one amount or two cells/,
    ]),
    ['Fatura no;Müşteri;E-posta;Tutar (€)\nA-1;Işık;a@example.com;100,00', /Line 1: .* another currency/],
    [`${HEAD}A-1;Işık;a@example.com;12,50\n1 adet;Genel Toplam;;12,50`, /Line 3: this may be a row of totals/],
    ['number;customer;email;amount;KDV;amount\nA-1;Işık;a@example.com;100,00;20,00;120,00', /columns 4 and 6/],
    [`${HEAD}A-1;Işık;a@example.com;12,50\n;TOPLAM;;13,50`, /Line 3: the total is 13,50/],
  ])
    t.throws(() => readInvoices(csv), cause);
});

t.test('subtotals, and a column of numbers after the amount, are passed over', async (t) => {
  const amounts = (csv) => readInvoices(csv).map(({ amountKurus }) => amountKurus);
  t.same(amounts(`${HEAD}1;A;;1\n;Ara toplam;;1\n2;B;;2\n;Ara toplam;;2\n;Genel toplam;;3`), [100, 200]);
  t.same(amounts('number,customer,email,amount,days\n1,A,,7,30\n2,B,,7.50,30'), [700, 750]);
});

const TWO = `${HEAD}A-1;Işık;a@example.com;70\nA-2;Şule;b@example.com;20\n`;

t.test('a total is known in any words, and is named', async (t) => {
  for (const label of [
    'Yekûn;Hepsi',
    'Summe;Alle',
    '合計;全部',
    'Mart 2026 toplamı;Tümü',
    'Toplam (%20 KDV dahil);',
    '2 fatura;',
    'Σ;Işık',
  ]) {
    const warnings = [];
    t.equal(readInvoices(`${TWO}${label};;90`, ({ en }) => warnings.push(en)).length, 2, label);
    t.match(warnings, [/^Line 4 is read as a total/]);
  }
  t.throws(() => readInvoices(`${TWO}Summe;Alle;;91`), /Line 4: the total is 91, .* come to ₺90,00/);
});

t.test('an invoice that equals the sum above it is never dropped', async (t) => {
  for (const row of ['A-3;Ege;c@example.com', 'A-3;Ege;', 'İADE-17;Ege;', 'KIRA;Ege;c@example.com'])
    t.equal(readInvoices(`${TWO}${row};90`).length, 3, row);
  for (const csv of [
    `${HEAD}A;Işık;;5\nB;Şule;;5`,
    `${HEAD}A-1;Işık;;5\n2026/7;Şule;;5`,
    `${HEAD}Mart kira 1;A;;5\nMart kira 2;B;;5`,
  ])
    t.equal(readInvoices(csv).length, 2, csv);
  for (const csv of [`${TWO}2026/7;Ege;;90`, `${TWO}A-3;TOPLAM;;90`, `${HEAD}A;x;;1\nB;y;;2\nC;z;;3`])
    t.throws(() => readInvoices(csv), /Line 4: this may be a row of totals/);
  t.throws(() => readInvoices(`${TWO}A-3;;;90`), /Line 4: customer "" must be/);
});

t.test('a number is the same in Turkish and in English case', async (t) => {
  const both = (first, second) => () => readInvoices(`${HEAD}${first};A;;1\n${second};B;;2`);
  for (const pair of [
    ['K-2', 'k-2'],
    ['İ-1', 'i-1'],
    ['I-1', 'ı-1'],
    ['I-1', 'i-1'],
  ])
    t.throws(both(...pair), /also on line 2/);
  t.doesNotThrow(both('Ş-1', 'S-1'));
});

t.test('no two PDFs share a name, where case does not count either', async (t) => {
  t.same(
    [...pdfNames(['T-1', 't-1', '2026/1', '2026-1']).values()],
    ['T-1.pdf', 't-1 (2).pdf', '2026-1.pdf', '2026-1 (2).pdf'],
  );
});
