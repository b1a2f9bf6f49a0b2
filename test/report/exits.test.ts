import { PassThrough } from 'node:stream';
import { fromMarkdown } from 'mdast-util-from-markdown';
import t from 'tap';
import { withLogCap } from '#harness/core/history/log-cap';
import { describeFailure } from '#harness/library/failure-text';
import { annotations } from '#harness/output/ci/annotations';
import { render as junit } from '#harness/output/ci/junit';
import { render as markdown } from '#harness/output/ci/markdown';
import { runCard } from '#harness/output/html/card';
import { describeExits } from '#harness/output/terminal/exits';
import { summariseSuite } from '#harness/output/text/suite-summary';
import { forwardLines } from '#harness/worlds/real/keeper/output';
import { exitdrill, project, unwrapped } from '../support/cli.js';
import { ends, exits, judged, request, signalled, starts, stops } from '../support/history.js';

const says = (atMs, lines, generation = 1, service = undefined) =>
  lines.map((line) => ({ type: 'logged', atMs, generation, line, service }));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const trace = (message, frames = 20) => [message, ...times(frames, (at) => `    at step${at} (/app/shop.js:${at}:1)`)];
const noise = (count) => times(count, (index) => `GET /items/${index} 200`);
const UP = [starts(0, 10), request(1, 20, 30, 200)];
const crashed = (...pieces) =>
  judged([...UP, ...pieces, exits(5000, 1), ends(6000)], { worker: { command: 'shop' }, expect: { dropped: 9 } });

t.test('a trace is whole, though other lines follow it and the exit is seen first', async (t) => {
  const fatal = trace('TypeError: no card');
  const { exits } = crashed(says(100, noise(50)), says(2000, fatal), says(4000, noise(40)), says(5020, ['bye']));
  t.match(exits, [{ who: 'worker', how: 'by-itself', code: 1, signal: null, atMs: 5000, linesLeftOut: 29 }]);
  t.same(exits[0].lines, [...fatal, '[exitdrill left out 29 lines here]', ...noise(40).slice(29), 'bye']);
});

t.test('an error that the worker outlived is not among its last words', async (t) => {
  const handled = [says(100, trace('Error: handled')), request(2, 4900, 4910, 200)];
  const silent = crashed(...handled);
  t.match(silent.exits, [{ hasTrace: false, silentMs: 4900 }]);
  t.match(unwrapped(describeExits(silent)), /code 1 at 5 s, by itself\. It wrote nothing in its last 4\.9 s\.$/);
  const fatal = trace('TypeError: no card');
  t.same(crashed(says(4500, trace('Error: handled')), ...handled, says(4990, fatal)).exits[0].lines, fatal);
  const repeated = times(30, (index) => says(4960, trace(`Error: order ${index} failed`)));
  t.same(crashed(repeated, says(4990, fatal)).exits[0].lines, [...trace('Error: order 29 failed'), ...fatal]);
});

t.test('of a long chain of errors, every cause is shown', async (t) => {
  const heads = ['java.lang.IllegalStateException: a', 'Caused by: b.B: b', 'Caused by: c.C: c'];
  const chain = heads.flatMap((head) => [head, ...times(400, (at) => `\tat shop.Cart.add(Cart.java:${at})`)]);
  const [{ lines, linesLeftOut }] = crashed(says(4990, chain)).exits;
  t.same(
    lines.filter((line) => heads.includes(line)),
    heads,
  );
  t.ok(lines.length < 100);
  t.equal(lines.length - heads.length + linesLeftOut, chain.length, 'and the rest is counted');
});

t.test("the start of a dump outlasts the log's cap", async (t) => {
  const goroutines = times(5000, (id) => ['', `goroutine ${id} [select]:`, 'main.wait()', '\t/app/main.go:9 +0x17']);
  const dump = ['fatal error: concurrent map writes', ...goroutines.flat()];
  const stored = [];
  const sink = withLogCap((event) => stored.push(event));
  for (const event of [...says(100, noise(25_000)), ...says(4990, dump), exits(5000, 2), ends(6000)]) sink(event);
  const [{ lines, linesLeftOut }] = judged([...UP, stored]).exits;
  t.same(lines.slice(0, 40), dump.slice(0, 40));
  t.equal(lines.length - 1 + linesLeftOut, dump.length);
  t.ok(stored.length < 21_000);
});

t.test('output that is still in the pipe at the exit is forwarded before the exit is reported', async (t) => {
  const [stream, seen] = [new PassThrough(), []];
  const turns = (count, then) => (count === 0 ? then() : setImmediate(turns, count - 1, then));
  const finish = forwardLines(stream, (lines, delivered) => seen.push(...lines) && turns(10, delivered));
  await new Promise((done) => turns(1, done));
  for (const chunk of ['one\n', 'two\n', 'three']) stream.write(chunk);
  await finish();
  t.same(seen, ['one', 'two', 'three']);
});

t.test('a crash loop is shown once for each way of crashing, up to a bound', async (t) => {
  const loop = (messageOf) => {
    const lives = times(30, (index) => [
      starts(index * 100, undefined, index + 1),
      says(index * 100 + 40, trace(messageOf(index)), index + 1),
      exits(index * 100 + 50, 1, index + 1),
    ]);
    return judged([...lives, starts(3000, undefined, 31), ends(3010, 'never-ready')]);
  };
  const two = loop((index) => (index < 28 ? `Error: pid ${index * 7} has no database` : 'Error: disk full'));
  t.same(
    two.exits.map(({ how, count, generation }) => [how, count, generation]),
    [
      ['failed-start', 28, 1],
      ['failed-start', 2, 29],
    ],
  );
  t.same(two.lastLogLines, trace('Error: disk full'));
  const many = loop((index) => `Error: ${'z'.repeat(index)}`);
  t.match(many, { exits: { length: 8 }, exitsLeftOut: 22 });
  t.equal(many.exits.at(-1).generation, 30);
  t.match(describeExits(many), 'Not shown: 22 more exits');
});

t.test('a child counts if it left a trace or took requests with it', async (t) => {
  const child = (atMs, name) => ({ type: 'child-ended', atMs, generation: 1, pid: 200 + atMs, name });
  const { exits } = judged([
    ...UP,
    [child(5, 'shim'), says(6, trace('Error: handled')), child(1000, 'convert')],
    [says(1980, trace('Error: no card')), child(2000, 'node'), says(2010, ['worker died, forking'])],
    [request(2, 3900, 3990, 'reset'), child(4000, 'puma'), ends(6000)],
  ]);
  t.same(
    exits.map(({ who, name, code, lines }) => [who, name, code, lines.at(0), lines.at(-1)]),
    [
      ['child', 'node', null, 'Error: no card', 'worker died, forking'],
      ['child', 'puma', null, undefined, undefined],
    ],
  );
});

t.test('each generation of a service has its own lines', async (t) => {
  const own = [
    starts(0, 5),
    signalled(100, 'SIGKILL', 'kill'),
    exits(101, 'SIGKILL'),
    starts(200, undefined, 2),
    exits(300, 3, 2),
  ];
  const result = judged([
    ...UP,
    own.flat().map((event) => ({ type: 'service', atMs: event.atMs, service: 'db', event })),
    [says(50, ['serving'], 0, 'db'), says(250, ['the log is corrupt'], 0, 'db'), says(260, ['of the worker'])],
    { ...ends(301, 'bad-input'), detail: 'db ended', service: 'db' },
  ]);
  t.match(result.exits, [
    { name: 'db', signal: 'SIGKILL', sent: { reason: 'kill' }, lines: ['serving'], log: 'service-db.log' },
    { name: 'db', how: 'failed-start', code: 3 },
  ]);
  t.same(result.lastLogLines, ['the log is corrupt']);
});

t.test('a pass names a stop that was asked for, and leaves out its output', async (t) => {
  const stopped = judged([...UP, says(50, ['serving']), stops(100), says(110, ['draining']), exits(150, 0), ends(200)]);
  t.equal(stopped.verdict, 'pass');
  t.equal(
    describeExits(stopped),
    '  The worker exited with code 0 at 150 ms, after exitdrill sent SIGTERM to stop it.',
  );
  t.match(describeExits({ ...stopped, verdict: 'fail' }), /output:\n {2}│ draining\n/);
  t.match(
    describeExits({ ...crashed(says(4990, ['no card'])), verdict: 'pass' }),
    '│ no card',
    'but not that of a crash',
  );
});

t.test('every output has the exit before the findings, and its lines stay text', async (t) => {
  const hostile = ['````', '# <b>x</b> ]]> &amp; %0A', '::error::x\x1b[2J\x00'];
  const judgement = crashed(says(4990, [...trace('TypeError: no card'), ...hostile]), request(2, 4980, 4995, 'closed'));
  const result = { ...judgement, dir: 'runs/x', startedAt: '2026-01-01T00:00:00Z', durationMs: 1, earlierAttempts: [] };
  const summary = summariseSuite([result], {});
  const outputs = {
    junit: junit(summary),
    markdown: markdown(summary),
    html: runCard({ id: 'x', result }, true).text,
    library: describeFailure(result),
    annotation: annotations(summary)[0],
  };
  for (const [name, text] of Object.entries(outputs)) {
    t.match(text, /exited with code 1.*TypeError: no card.*step19.*worker\.log/s, name);
    if (name !== 'annotation')
      t.ok(text.indexOf('step19') < text.indexOf(result.findings[0].message.slice(0, 20)), name);
    for (const control of ['\x1b', '\x00']) t.notOk(text.includes(control), name);
  }
  for (const text of [outputs.junit, outputs.html]) t.notMatch(text, /<b>x|\]\]>|&amp;/);
  t.match(outputs.annotation, /^[^\n]*&amp; %250A[^\n]*$/);
  const blocks = fromMarkdown(outputs.markdown).children.filter(({ type }) => type === 'code');
  t.match(blocks, { length: 1, 0: { value: /^TypeError.*\n````\n# <b>x<\/b> \]\]> &amp; %0A\n::error::x/s } });

  const huge = { ...result, exits: [{ ...result.exits[0], lines: times(150, () => 'é'.repeat(2000)) }] };
  t.ok(
    Buffer.byteLength(
      markdown(
        summariseSuite(
          times(20, () => huge),
          {},
        ),
      ),
    ) <
      2 ** 20,
    'within what GitHub takes',
  );
});

t.test('every command that meets a crash shows it, for a stored run too', async (t) => {
  const dir = project(t, { worker: { fixture: { neverStarts: true }, ready: { timeout: '1s' } }, load: { burst: 1 } });
  const commands = [
    'run x --sim',
    'report',
    'diff x x',
    'accept x --sim',
    'sweep x --sim --vary load.burst=1,2',
    'tune x --sim --vary load.burst=1..2 --goal dropped=0',
    'hunt x --sim --goal dropped=0',
  ];
  for (const command of commands)
    t.match(
      unwrapped((await exitdrill(dir, command.split(' '))).stdout),
      /exited with code \d+ .*│ cannot start/,
      command,
    );
});
