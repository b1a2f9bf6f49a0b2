/** Routes that answer before a signal can be aimed at them. */
import t from 'tap';
import { server } from '../support/cli.js';
import { needs } from '../support/programs.js';
import { check, skippedAsDisturbed } from '../support/recorded.js';

const node = (...args) => [process.execPath, server('fast/http.mjs'), ...args];
const LOSSES = ['in-flight-lost', 'response-truncated'];

for (const [name, program, ...command] of [
  ['Express', 'node', process.execPath, server('fast/express.mjs')],
  ['Go', 'go', 'sh', '-c', `go build -o server ${server('fast/main.go')} && exec ./server "$0"`],
  ['Python', 'python3', 'python3', server('fast/app.py')],
  ['Ruby', 'puma', 'ruby', server('fast/app.rb')],
  ['Java', 'java', 'java', server('fast/Main.java')],
])
  t.test(`${name} is seen to wait, cut or die`, process.env.SOAK ? needs(program) : {}, async (t) => {
    const dir = t.testdir();
    for (const mode of ['waits', 'cuts', 'dies']) {
      const { exitCode, found, reasons } = await check(dir, ['--only', 'plain'], [...command, mode]);
      if (skippedAsDisturbed(t, reasons)) return;
      const lost = found.some((code) => LOSSES.includes(code));
      t.same([exitCode, lost], mode === 'waits' ? [0, false] : [1, true], mode);
    }
  });

t.test('a server that answers an upload early is frozen at work', async (t) => {
  const dir = t.testdir();
  const plain = (...args) => check(dir, ['--only', 'plain,second-signal'], node(...args));
  const all = [await plain('drains'), await plain('reraises'), await plain('dies'), await plain('exits')];
  const [drains, reraises, dies, exits] = all;
  if (skippedAsDisturbed(t, all.map(({ reasons }) => reasons).join())) return;
  t.same([drains.exitCode, drains.counts('plain')], [0, [6, 0]]);
  t.match(drains.notTried[0], 'held half sent');
  t.same([reraises.exitCode, reraises.found, reraises.counts('plain')[1]], [0, [], 0]);
  t.match(reraises.notTried[0], 'the signal met fast ones');
  t.equal(reraises.drill('second-signal').verdict, 'skipped');
  t.same([dies.exitCode, dies.found], [1, ['in-flight-lost']]);
  t.match(dies.findings[0].cause, 'no handler for the signal, or the handler raises the signal again');
  t.same([exits.exitCode, exits.found], [1, ['in-flight-lost']]);
});

t.test('a server that exits once its count of requests is zero passes', async (t) => {
  const { exitCode, found, reasons } = await check(t.testdir(), ['--only', 'plain'], node('counts'));
  if (!skippedAsDisturbed(t, reasons)) t.same([exitCode, found], [0, []]);
});

t.test('a server that exits between two requests is neither passed nor accused', async (t) => {
  const dir = t.testdir();
  for (const mode of ['exits', 'reraises-at-once']) {
    const { exitCode, found, reason } = await check(dir, ['--only', 'plain'], node(mode, 'sync'));
    t.same([exitCode, found], [3, []], mode);
    t.match(reason, /give --path a route that takes 100 ms or more.* For Node: app.get/);
  }
});

t.test('a server that closes half-sent requests, and waits for uploads, passes', async (t) => {
  const options = ['--only', 'plain,keep-alive-reused,second-signal'];
  const summary = await check(t.testdir(), options, node('closes-idle', 'reads-body'));
  if (skippedAsDisturbed(t, summary.reasons)) return;
  t.same([summary.exitCode, summary.found, summary.counts('plain')], [0, [], [6, 0]]);
  t.same(summary.counts('second-signal'), [6, 0], 'and a second signal is not blamed for what the first closes');
  t.equal(summary.drill('keep-alive-reused').verdict, 'skipped');
  t.match(summary.notTried[0], 'uploads to /exitdrill-upload');
});

t.test('an early readiness is reported once, and waited out from then on', async (t) => {
  const summary = await check(t.testdir(), ['--only', 'plain,restart,crash'], node('drains', 'loads'));
  if (skippedAsDisturbed(t, summary.reasons)) return;
  t.same(summary.found, ['ready-too-early']);
  t.same(
    summary.runs.map(({ verdict }) => verdict),
    ['fail', 'pass', 'pass', 'pass'],
  );
});
