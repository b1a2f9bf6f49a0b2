import t from 'tap';
import { recordsIn } from '#harness/core/primitives/records';
import { compare } from '#harness/kinds/batch/compare/compare';
import { momentsAtSteps } from '#harness/kinds/batch/moments';

const contents = (files) =>
  new Map(
    Object.entries(files).map(([name, text]) => [
      name,
      typeof text === 'string' ? { digest: text, lines: recordsIn(text) } : { lines: [], ...text },
    ]),
  );

/** `once` and `twice` give the files of the clean round with that number. */
function compared(once, left, { twice = once, before = {}, exclude = [], mask = String } = {}) {
  const clean = [1, 2].map((run) => ({ once: contents(once(run)), twice: contents(twice(run)) }));
  const { differences, overview } = compare({ before: contents(before), clean, left: [contents(left)], exclude, mask });
  return { ...overview, seen: differences[0].join('; ') };
}

const ALL = [1, 2, 3, 4, 5];
const lines = (customers, line) => customers.map((customer) => `${line(customer)}\n`).join('');

const FORMS = {
  'a time to the second': (run) => (id) => `${1_800_000_000 + run} customer ${id}`,
  'a date that moves on, with its month': (run) => (id) => `${run === 1 ? 'Thu Dec 31' : 'Fri Jan 1'},customer,${id}`,
  'a random id': (run) => (id) => JSON.stringify({ id: `${run}f3a-${id * 7 + run}`, customer: id }),
  'a random id of letters': (run) => (id) => `${'xyz'[run - 1]}Qk${'klmno'[id - 1]} ${id}`,
  'a duration that clean runs share by chance': (run) => (id) => `customer ${id} took ${run < 3 ? 12 : 40}ms`,
};
for (const [name, form] of Object.entries(FORMS))
  t.test(`${name} is no difference, and hides no wrong record`, async (t) => {
    const after = (customers) =>
      compared((run) => ({ out: lines(ALL, form(run)) }), { out: lines(customers, form(3)) }).seen;
    t.equal(after([5, 4, 3, 2, 1]), '', 'nor is the order');
    t.match(after([1, 2, ...ALL]), /^out has 7 lines, where a clean run leaves 5 \(2 repeated, such as `/);
    t.match(after([1, 2, 3]), /2 missing/);
    t.match(after([1, 1, 2, 3, 4]), /^out has 5 lines \(1 repeated: .*; 1 missing: /, 'even if the count is right');
  });

t.test('a JSON document is compared by its items', async (t) => {
  const file = (run, customers) => ({
    'out.json': JSON.stringify({ at: run, items: customers.map((id) => ({ id })) }),
  });
  t.equal(compared((run) => file(run, ALL), file(3, ALL.toReversed())).seen, '');
  t.match(compared((run) => file(run, ALL), file(3, [...ALL, 2])).seen, '1 repeated: `items: {"id":2}`');
});

t.test('files with a date or an id in their names', async (t) => {
  const whole = lines(ALL, String);
  const report = (left) => compared((run) => ({ [`report-2027010${run}.csv`]: whole }), left).seen;
  t.equal(report({ 'report-20270103.csv': whole }), '');
  t.equal(report({ 'report-20270103.csv': whole, 'report-20270104.csv': whole }), '', 'one for each run');
  t.match(report({ 'report-20270103.csv': '1\n', 'report-20270104.csv': whole }), /^report-\*\.csv has 6 lines/);
  t.equal(report({}), 'report-*.csv is missing');

  const each = (run, ids) =>
    Object.fromEntries(ids.map((id, index) => [`out/${run}a${index}.txt`, `customer ${id}\n`]));
  t.equal(compared((run) => each(run, ALL), each(3, ALL)).seen, '');
  t.match(compared((run) => each(run, ALL), each(3, [1, ...ALL])).seen, '1 repeated: `customer 1`');
});

t.test('what is left over is harmless, unless it is input or one more of a series', async (t) => {
  const once = () => ({ 'invoice-1.txt': 'a\n' });
  const after = (more) => compared(once, { ...once(), ...more }, { before: { 'inbox/a': 'a\n' } });
  t.match(after({ '.invoice-1.txt.Xy3': 'a', 'job.lock': '7' }), {
    seen: /^$/,
    leftovers: ['.invoice-1.txt.Xy3', 'job.lock'],
  });
  t.equal(after({ 'inbox/a': 'a\n' }).seen, 'inbox/a is still there, and a clean run removes it');
  t.equal(after({ 'invoice-2.txt': 'a\n' }).seen, 'invoice-2.txt is there, and a clean run leaves no such file');
});

t.test('where a second clean run changes the result, either is right, and nothing between', async (t) => {
  const state = (first, second) => ({ a: lines(first, String), b: lines(second, String) });
  const both = [...ALL, ...ALL];
  const after = (left) => compared(() => state(ALL, ALL), left, { twice: () => state(both, both) });
  t.match(after(state(both, both)), { seen: /^$/, changedBySecondRun: ['a', 'b'] });
  t.match(after(state([1, ...ALL], ALL)).seen, /^a has 6 lines/);
  t.match(after(state(both, ALL)).seen, /^a has 10 lines/);
});

t.test('a file about the runs is left out, unless it is all that there is', async (t) => {
  const out = lines(ALL, String);
  const cases = {
    'job.log': [out, out, `1\n${out}`],
    history: ['began\nended\n', 'began\nended\nbegan\nended\n', 'began\nbegan\nended\n'],
    'progress.txt': [out, out + out, `1\n${out}`],
    'runs.json': ['{"runs":1}', '{"runs":2}', '{"runs":3}'],
    'last.json': ['{"billed":5}', '{"billed":0}', '{"billed":3}'],
  };
  for (const [name, [once, twice, left]] of Object.entries(cases)) {
    const beside = (others) =>
      compared(
        () => ({ ...others, [name]: once }),
        { ...others, [name]: left },
        { twice: () => ({ ...others, [name]: twice }) },
      );
    t.match(beside({ out }), { seen: /^$/, notCompared: [`${name} (taken for a log of the runs)`] });
    t.match(beside({ done: '' }).seen, `${name} has`);
  }
});

t.test('a total is compared, however small', async (t) => {
  const after = (name, [once, twice, left]) => {
    const files = (text) => ({ out: lines(ALL, String), [name]: text });
    return compared(() => files(once), files(left), { twice: () => files(twice) }).seen;
  };
  t.match(after('total.txt', ['360', '0', '210']), /^total.txt has 1 line/, 'by its name');
  t.match(after('daily_totals.csv', ['360\n', '360\n0\n', '210\n']), /^daily_totals.csv has 1 line/);
  t.match(after('owed', ['EUR 12.5', 'EUR 25', 'EUR 20']), /^owed has `EUR 20`, where/, 'by what a second run adds');
  t.match(after('owed', ['EUR 12.5', 'EUR 25', '']), /^owed has nothing, where/);
  t.equal(after('out.txt', ['360\n', '360\n360\n', '400\n']), 'out.txt has `400`, where a clean run leaves `360`');
  const summary = (billed, owed) => JSON.stringify({ billed, owed });
  t.equal(
    after('last.json', [summary(5, 360), summary(0, 360), summary(3, 210)]),
    'last.json has `owed: 210`, where a clean run leaves `owed: 360`',
    'by what a second run keeps',
  );
  t.equal(after('last.json', [summary(5, 360), summary(0, 360), summary(3, 360)]), '');
});

t.test('a count of runs, of recoveries or of the work of one run is no total', async (t) => {
  const after = (once, twice, left) => {
    const files = (text) => ({ out: lines(ALL, String), stats: text });
    return compared((run) => files(once.replace('PID', 70 + run)), files(left), { twice: () => files(twice) });
  };
  t.equal(after('runs 1 owed 50', 'runs 2 owed 100', 'runs 2 owed 50').seen, '');
  t.equal(after('did 5 resumed 0', 'did 0 resumed 0', 'did 3 resumed 1').seen, '');
  t.equal(after('did 5\n', 'did 5\ndid 5\n', 'did 3\n').seen, '', 'a rerun may resume');
  t.equal(after('did 5 pid PID', 'did 0 pid 71', 'did 5 pid 90').seen, '');
  t.match(after('360', '0', '210'), { seen: /^$/, doubts: ['stats has `210`, where a clean run leaves `360`'] });
  t.same(after('360', '0', '0').doubts, []);
});

t.test('a running total is result enough for a log to be left out', async (t) => {
  const files = (owed, log) => ({ owed, 'job.log': log });
  const twice = () => files('100', 'a\na\n');
  t.match(
    compared(() => files('50', 'a\n'), files('50', 'b\na\n'), { twice }),
    { seen: /^$/, results: 1 },
  );
});

t.test('a log with older lines is still a log, unless the command takes those away', async (t) => {
  const [out, old] = [lines(ALL, String), 'last night\n'];
  const after = (once, left) =>
    compared(() => ({ out, 'job.log': once }), { out, 'job.log': left }, { before: { 'job.log': old } }).seen;
  t.equal(after(old + out, `${old}1\n${out}`), '');
  t.match(after('', old), /^job.log has 1 line/);
});

t.test('many small files that each run changes are the work, and a few are not', async (t) => {
  const after = (ids) => {
    const totals = (amount) => ({ report: 'done\n', ...Object.fromEntries(ids.map((id) => [`shop-${id}`, amount])) });
    return compared(() => totals('100'), totals('150'), { twice: () => totals('0') }).seen;
  };
  t.match(after(ALL), /^shop-1 has 1 line/);
  t.equal(after([1, 2]), '');
});

t.test('bytes that vary are held to their size, and damage is named', async (t) => {
  const after = (left) =>
    compared((run) => ({ zip: { digest: `${run}`, bytes: 5000 + run } }), { zip: { digest: 'x', ...left } }).seen;
  t.equal(after({ bytes: 5007 }), '');
  t.equal(after({ bytes: 900 }), 'zip has 900 bytes, where a clean run leaves 5,001');
  t.equal(after({ damage: 'cut short' }), 'zip cannot be read (cut short)');
});

t.test('what cannot show a difference is no result', async (t) => {
  t.equal(compared(() => ({ in: 'a', 'job.lock': '' }), {}, { before: { in: 'a' } }).results, 0);
  t.equal(compared((run) => ({ out: 'a\n'.repeat(run) }), {}).results, 0);
  t.equal(compared(() => ({ db: { digest: '1', unread: 'no reader' } }), {}).results, 0);
  t.match(
    compared(() => ({ 'cache/a': 'a', out: 'b' }), { out: 'b' }, { exclude: ['ca*/'] }),
    { results: 1, seen: /^$/ },
  );
});

t.test('a secret is masked before its line is cut', async (t) => {
  const secret = 's3cret'.repeat(30);
  const { seen } = compared(() => ({ out: secret }), { out: '' }, { mask: (text) => text.replaceAll(secret, '***') });
  t.match(seen, '1 missing: `***`');
});

t.test('a long loop does not crowd out the steps round it', async (t) => {
  const labels = ['open', ...Array(1000).fill('write'), 'rename', 'remove'];
  const tried = (most) => momentsAtSteps(labels, most).map(({ label, nth }) => `${label} ${nth}`);
  t.same(tried(4), ['write 1', 'write 501', 'rename 1', 'remove 1']);
  t.same(tried(12), ['write 1', 'write 2', 'write 501', 'write 1000', 'rename 1', 'remove 1']);
});
