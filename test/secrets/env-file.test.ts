import { join } from 'node:path';
import t from 'tap';
import { variablesOf } from '#harness/storage/files/importers/compose/variables';

/** An env file, and the values of A and B that `docker-compose config` 5.5.1 gave for it, with G=given in the environment. */
const CASES = [
  ['A: 40s', { A: '40s' }],
  ['A:40s', { A: '40s' }],
  ['A\nB=2', { B: '2' }],
  ['B=2\nA', { B: '2' }],
  ['A \nB=2', { B: '2' }],
  ['G\nA=$G', { A: 'given' }],
  ['G=own\nA=$G', { A: 'given' }],
  ['export A=1', { A: '1' }],
  ['export  A: 1', { A: '1' }],
  ['exportA=1', {}],
  ['export=1\nA=$export', { A: '1' }],
  ['A = 1 ', { A: '1' }],
  ['A=1 # c', { A: '1' }],
  ['A=1# c', { A: '1# c' }],
  ['A=1\t# c', { A: '1\t# c' }],
  ['A= # c', { A: '# c' }],
  ['A=#c', { A: '#c' }],
  ['A="1" # c', { A: '1' }],
  ['A="1"B=2', { A: '1', B: '2' }],
  ['A="1" x\nB=2', { A: '1', B: '2' }],
  ["A='$B \\n'", { A: '$B \\n' }],
  ["A='it\\'s'", { A: "it's" }],
  ['A="a\\"b"', { A: 'a"b' }],
  ['A="a\\nb\\tc\\\\d\\qe"', { A: 'a\nb\tc\\d\\qe' }],
  ['B=2\nA="\\$B $$B $B"', { A: '$B $B 2', B: '2' }],
  ['B=2\nA=\\$B $$B \u0024{B}', { A: '\\2 $B 2', B: '2' }],
  ['A="l1\nl2"\nB=2', { A: 'l1\nl2', B: '2' }],
  ['A=1\r\nB=2\r\n', { A: '1', B: '2' }],
  ['A="1"\r\nB\r\n', { A: '1' }],
  ['\ufeffA=1', { A: '1' }],
  ['A=1\nA=2', { A: '2' }],
  ['A=\u0024{B:-d}', { A: 'd' }],
  ['A=`x`', { A: '`x`' }],
  ['a.b-c[0]=1\nA=1', { A: '1' }],
  ['A=', { A: '' }],
  ['A=a=b:c', { A: 'a=b:c' }],
  ['A: a=b', { A: 'a=b' }],
  ['=1\nA=2', { A: '2' }],
  ['A=1\nA', { A: '1' }],
  ['B=1\nB=\u0024{B}2\nA=$B', { A: '12', B: '12' }],
  ["A='a\\\\'\nB=2", { A: 'a\\\\', B: '2' }],
  ['A="a\\\\"\nB=2', { A: 'a\\', B: '2' }],
  ['A="\\0101\\x41"', { A: 'A\\x41' }],
  ['A=a\\nb', { A: 'a\\nb' }],
  ['  A=1\n\t#c\nB=2', { A: '1', B: '2' }],
  ['A=x$', { A: 'x$' }],
  ['A=\n2', { A: '' }],
  ['A="x\r\ny"', { A: 'x\r\ny' }],
];

const read = (t, text) => variablesOf([join(t.testdir({ '.env': text }), '.env')], { G: 'given' });

for (const [text, expected] of CASES)
  t.test(JSON.stringify(text), async (t) => {
    const { A, B } = read(t, text);
    t.strictSame({ A, B }, { A: undefined, B: undefined, ...expected });
  });

for (const line of ['A # plum', 'A B=plum', 'A$=plum', 'A="plum'])
  t.test(`Compose refuses ${line}`, async (t) => {
    t.throws(() => read(t, `B=1\n${line}`), { message: /\.env:2: has (?!.*plum).*Compose refuses the file/ });
  });
