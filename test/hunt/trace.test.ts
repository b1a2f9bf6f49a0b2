import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { CallReader } from '#harness/worlds/real/trace/calls';
import { ChangeReader } from '#harness/worlds/real/trace/changes';
import { DataPaths } from '#harness/worlds/real/trace/data-paths';
import { differences, readListing, rewrite } from '#harness/worlds/real/trace/listing';
import { listingAfter, modelOf } from '#harness/worlds/real/trace/model';
import { Outputs } from '#harness/worlds/real/trace/outputs';
import { underStrace } from '#harness/worlds/real/trace/strace';
import { needs } from '../support/programs.js';

const hex = (text) => Buffer.from(text).toString('hex').replace(/../g, '\\x$&');
/** Writes strings and paths as strace does. A line without a thread is of thread 1. */
const traceOf = (...lines) =>
  lines
    .map((line) => line.replace(/^(?:(\d+): )?/, (_, id = 1) => `${id}  1.000001 `))
    .map((line) =>
      line.replace(/"([^"]*)"/g, (_, text) => `"${hex(text)}"`).replace(/<(\/[^>]*)>/g, (_, path) => `<${hex(path)}>`),
    )
    .join('\n');
const everything = () => true;

function replay(trace, root = '/d', before = new Map()) {
  const [model, labels, outside] = [modelOf(before), [], []];
  const reader = new ChangeReader(model, new DataPaths(root), root, {
    changing({ label, apply }) {
      if (label) labels.push(label);
      apply();
    },
    changedOutside: (path) => outside.push(path),
  });
  for (const call of new CallReader().read(`${trace}\n`)) reader.take(call);
  const after = (crash) =>
    Object.fromEntries(
      [...listingAfter(crash, model)].flatMap(([path, { bytes }]) => (bytes ? [[path, `${bytes}`]] : [])),
    );
  return { model, labels, outside, after };
}
const open = (name, fd, flags = '') =>
  `openat(AT_FDCWD</d>, "${name}", O_RDWR|O_CREAT${flags}, 0644) = ${fd}</d/${name}>`;

t.test('a call that changes nothing is no step, and labels have no ids', async (t) => {
  const { labels, outside } = replay(
    traceOf(
      open('a.4711.tmp', 3, '|O_TRUNC'),
      'ftruncate(3</d/a.4711.tmp>, 0) = 0',
      'write(3</d/a.4711.tmp>, "x", 1) = 1',
      'fsync(3</d/a.4711.tmp>) = 0',
      'fsync(3</d/a.4711.tmp>) = 0',
      'unlink("b") = -1 ENOENT (No such file or directory)',
      'rename("a.4711.tmp", "../d/a.sqlite3") = 0',
      open('a.sqlite3-shm', 4),
      open('.exitdrill-effects', 5),
      'openat(AT_FDCWD</d>, "sedqwerty", O_RDWR|O_CREAT|O_EXCL, 0600) = 6</d/sedqwerty>',
      'write(7</e/log>, "x", 1) = 1',
    ),
  );
  t.same(labels, [
    'create a.*.tmp',
    'write a.*.tmp',
    'sync a.*.tmp',
    'rename a.*.tmp to a.sqlite3',
    'create (temporary)',
  ]);
  t.ok(outside.includes('/e/log'));
});

t.test('offsets follow dup, fork, read and short writes, in calls that threads interleave', async (t) => {
  const { after } = replay(
    traceOf(
      open('a', 3),
      'writev(3</d/a>, [{iov_base="ab", iov_len=2}, {iov_base="cdef", iov_len=4}], 2) = 4',
      'dup(3</d/a>) = 4</d/a>',
      'lseek(4</d/a>, 0, SEEK_SET) = 0',
      'clone(child_stack=NULL, flags=SIGCHLD <unfinished ...>',
      '2: read(0x3, 0x7f00, 0x1) = 0x1',
      '2: write(4</d/a>, "X", 1 <unfinished ...>',
      '<... clone resumed>, child_tidptr=0x7f) = 2',
      '2: <... write resumed>)   = 1',
      'write(3</d/a>, "Y", 1) = 1',
      'write(3</d/a>, "killed", 6) = ?',
      '2: copy_file_range(3</d/a>, [0], 4</d/a>, [4], 2, 0) = 2',
    ),
  );
  t.same(after('kill'), { a: 'aXYdaX' });
});

t.test('a power loss keeps synced data, and a strict one only synced names', async (t) => {
  const old = { kind: 'file', mode: 0o644, bytes: Buffer.from('old') };
  const left = (...lines) => {
    const { after } = replay(
      traceOf(...lines),
      '/d',
      new Map([
        ['a', old],
        ['q', { kind: 'folder', mode: 0o755 }],
      ]),
    );
    return ['kill', 'power-loss', 'power-loss-strict'].map(after);
  };
  const [write, rename, syncFolder] = ['write(3</d/b>, "new", 3) = 3', 'rename("b", "a") = 0', 'fsync(9</d>) = 0'];
  const ofA = (...texts) => texts.map((a) => ({ a }));
  t.same(left(open('b', 3), write, rename), ofA('new', '', 'old'));
  t.same(left(open('b', 3), write, 'fdatasync(3</d/b>) = 0', rename), ofA('new', 'new', 'old'));
  t.same(left(open('b', 3, '|O_DSYNC'), write, rename, syncFolder), ofA('new', 'new', 'new'));
  t.same(left(open('b', 3), write, rename, 'sync() = 0'), ofA('new', 'new', 'new'));
  t.same(left(open('a', 3, '|O_TRUNC'), 'write(3</d/a>, "new", 3) = 3'), ofA('new', '', ''));
  t.same(left('rename("a", "q/a") = 0', syncFolder)[2], { 'q/a': 'old' }, 'a move is whole');
  const unnamed = '3</d/#7>(deleted)';
  const linked = left(
    `openat(AT_FDCWD</d>, ".", O_WRONLY|O_TMPFILE, 0644) = ${unnamed}`,
    `write(${unnamed}, "t", 1) = 1`,
    'linkat(AT_FDCWD</d>, "/proc/self/fd/3", AT_FDCWD</d>, "t", AT_SYMLINK_FOLLOW) = 0',
    `fallocate(${unnamed}, 0, 0, 2) = 0`,
  );
  t.same(linked[0], { a: 'old', t: 't\0' });
});

t.test('an output counts from the moment that its call begins, wherever the trace is cut', async (t) => {
  const toRelay = '8<TCP:[127.0.0.1:5000->127.0.0.1:90]>';
  const early = `${traceOf(`write(${toRelay}, "abc", 3) = 3`)}\n`;
  const late = traceOf(
    `write(${toRelay}, "d", 1) = 1`,
    'write(4</fx>, "done 7\n", 7) = 7',
    'write(9<TCPv6:[[::1]:80->[::1]:6000]>, "ok", 2',
  );
  const seen = new Set();
  for (let cut = 0; cut < late.length; cut++) {
    const [reader, outputs] = [new CallReader(), new Outputs({ port: 80, relayPorts: [90], effectsFile: '/fx' })];
    for (const [index, chunk] of [early, late.slice(0, cut), late.slice(cut)].entries()) {
      outputs.isPast = index > 0;
      for (const call of reader.read(chunk)) outputs.take(call);
    }
    const takesBack = () => outputs.takesBack({ verb: 'done', key: '7' });
    seen.add(
      [outputs.responseWrites, outputs.bytesAllowedFrom(5000), takesBack(), takesBack(), outputs.escaped].join(),
    );
  }
  t.same([...seen], ['1,3,true,false,']);
});

t.test('a rewind changes nothing through a symlink or a hard link', async (t) => {
  const dir = t.testdir({ data: {}, outside: { a: 'mine', b: 'mine' } });
  const root = join(dir, 'data');
  fs.symlinkSync('../outside', join(root, 'sub'));
  fs.linkSync(join(dir, 'outside/b'), join(root, 'b'));
  const file = () => ({ kind: 'file', mode: 0o600, bytes: Buffer.from('old') });
  const wanted = new Map([
    ['sub', { kind: 'folder', mode: 0o755 }],
    ['sub/a', file()],
    ['b', file()],
  ]);
  rewrite(root, readListing(root, everything), wanted);
  t.same(differences(readListing(root, everything), wanted), []);
  t.same(
    ['a', 'b'].map((name) => fs.readFileSync(join(dir, 'outside', name), 'utf8')),
    ['mine', 'mine'],
  );
});

t.test(
  'the trace of any commands rebuilds the real folder, and a rewind restores the old one',
  needs('strace'),
  async (t) => {
    const dir = fs.realpathSync(t.testdir());
    const name = fc.constantFrom('a', 'b', 'é c', 'd', 'd/a', 'd/e', 'd/e/a', 'd/../b');
    const command = fc.tuple(
      fc.constantFrom(
        ...[
          'echo $1 > "$2"',
          'seq 5000 >> "$1"',
          'mv "$1" "$2"',
          'ln "$1" "$2"',
          'ln -s "$2" "$1"',
          'rm -r "$1"',
          'mkdir -p "$1"',
        ],
        ...[
          'truncate -s 17000 "$1"',
          'truncate -s 3 "$1"',
          'cp --reflink=never "$1" "$2"',
          'sed -i s/1/one/ "$1"',
          'fallocate -l 99 "$1"',
        ],
        ...['{ read x; echo over >&0; } <> "$1"', '{ echo 1; seq 3; echo 2; } > "$1"', '(cd d && echo in >> a)'],
      ),
      name,
      name,
    );
    let runs = 0;
    const rebuilds = (commands) => {
      const [root, file] = [join(dir, `up/up/${++runs}`), join(dir, `${runs}.trace`)];
      fs.mkdirSync(join(root, 'd'), { recursive: true });
      for (const each of ['a', 'b', 'd/a']) fs.writeFileSync(join(root, each), '1\n2\n3\n');
      const before = readListing(root, everything);
      const script = commands.map(([text, ...names]) => `set -- "${names.join('" "')}"; ${text}`).join('\n');
      const { argv } = underStrace({ argv: ['sh', '-c', `${script}\n:`], env: {} }, 'strace', file);
      execFileSync('strace', argv.slice(1), { cwd: root, stdio: 'pipe' });
      const real = readListing(root, everything);
      const { model } = replay(fs.readFileSync(file, 'latin1'), root, before);
      const wrong = differences(real, listingAfter('kill', model));
      rewrite(root, real, before);
      return wrong.length + differences(readListing(root, everything), before).length === 0;
    };
    const numRuns = process.env.SOAK ? 200 : 12;
    fc.assert(fc.property(fc.array(command, { minLength: 15, maxLength: 25 }), rebuilds), {
      seed: 31,
      numRuns,
      endOnFailure: true,
    });
    t.equal(runs, numRuns);
  },
);
