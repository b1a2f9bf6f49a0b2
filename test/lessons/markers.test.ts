import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exitdrill, ROOT } from '../support/cli.js';
import { marker, regenerated } from '../support/lessons.js';

t.test('only what is inside the markers changes', async (t) => {
  const code = `\`${marker('a b')}\`\r\n\r\n~~~\r\n${marker('a b')}\r\n~~~\r\n\r\n    ${marker('a b')}\r\n`;
  const lesson = (...figures) =>
    `\uFEFFLost ${marker('graceful-50ms dropped', figures[0])} in ${marker('graceful-50ms supervisor.stop.grace', figures[1])}, ` +
    `and ${marker('crash-backoff dropped', figures[2])}.  \r\n\r\n${code}`;
  const { text, dir } = await regenerated(t, lesson());
  t.equal(text, lesson('6', '50 ms', '10†'));
  t.match(await exitdrill(dir, ['lessons', '--check', 'lesson.md']), { exitCode: 0, stdout: /Up to date: 3 markers/ });
  t.same(readdirSync(dir), ['lesson.md'], 'and no run is stored');
});

t.test('--check prints a diff and changes nothing', async (t) => {
  const stale = `Lost ${marker('abrupt dropped', '5')}.\n${marker('abrupt timeline')}\n`;
  const { exitCode, stdout, text, dir } = await regenerated(t, stale, ['--check']);
  t.same([exitCode, text, readdirSync(dir)], [1, stale, ['lesson.md']]);
  t.match(stdout, /^-Lost .*>5<.*^\+Lost .*>6<.*lesson\.abrupt\.svg is missing/ms);
});

t.test('tables and pictures, in Turkish', async (t) => {
  const experiments = { 'yoğun.yaml': 'worker: { fixture: { work: 106.4ms } }\nload: { burst: 2400 }' };
  const lesson = `- Tablo:\n  ${marker('yoğun,crash-backoff sent,dropped,latencyP50Ms,gaveUp')}\n\n${marker('graceful-50ms timeline')}\n`;
  const { text, dir } = await regenerated(t, lesson, ['--locale', 'tr'], { experiments });
  t.matchSnapshot(text);
  t.match(readFileSync(join(dir, 'lesson.graceful-50ms.svg'), 'utf8'), /^<svg .*İşçi.*SIGKILL/s);
  t.equal((await exitdrill(dir, ['lessons', '--check', '--locale', 'tr', 'lesson.md'])).exitCode, 0);
});

t.test('a marker can ask for the real baseline, and must for a command', async (t) => {
  const experiments = { 'own.yaml': 'worker: { command: [app] }\nload: { burst: 1 }' };
  t.test('accepted', async (t) =>
    t.match(
      (
        await regenerated(
          t,
          `It lost ${marker('memory-hard dropped real')} in ${marker('memory-hard latencyP50Ms real')}`,
        )
      ).text,
      />23<.*>[\d.]+–[\d.]+</,
    ),
  );
  t.test('a command', async (t) =>
    t.match((await regenerated(t, marker('own dropped'), [], { experiments })).stderr, /Add "real" to the marker/),
  );
  t.test('not accepted', async (t) =>
    t.match((await regenerated(t, marker('own dropped real'), [], { experiments })).stderr, /own has no real baseline/),
  );
});

t.test('a bad marker is an error with its line, and no file is touched', async (t) => {
  const good = `Lost ${marker('abrupt dropped')}\n`;
  const cases = {
    [marker('abrubt dropped')]: /lesson\.md:2: There is no experiment named "abrubt"\. Did you mean "abrupt"/,
    [marker('abrupt droped')]: /lesson\.md:2: "droped" is not a metric\. Did you mean "dropped"/,
    '<!-- exitdrill abrupt dropped -->6': /lesson\.md:2: this marker is never closed/,
    '<!-- exitdrill abrupt dropped -->6 are lost.\n\nWhy?<!-- /exitdrill -->':
      /lesson\.md:2: this marker holds paragraphs/,
    '6<!-- /exitdrill -->': /lesson\.md:2: closes a marker that was never opened/,
  };
  for (const [bad, message] of Object.entries(cases)) {
    t.test(message.source, async (t) => {
      const { exitCode, stderr, text, dir } = await regenerated(t, good + bad, ['other.md'], { 'other.md': good });
      t.same([exitCode, text, readFileSync(join(dir, 'other.md'), 'utf8')], [2, good + bad, good]);
      t.match(stderr, message);
    });
  }
});

const LOSES = 'worker: { fixture: { work: 1s } }\nload: { burst: 3 }\nfaults: [{ do: kill, when: { at: 10ms } }]\n';

/** The simulation's settings are those of the real world here, so its baseline can be made into a real one. */
async function acceptAsReal(dir, name, runners = {}) {
  await exitdrill(dir, ['accept', name, '--sim']);
  const file = join(dir, `results/baselines/${name}.json`);
  const { settings } = JSON.parse(readFileSync(file, 'utf8')).simulated;
  writeFileSync(file, JSON.stringify({ version: 1, real: { settings, exact: { dropped: 3 }, runners } }));
}

t.test('an experiment that misses its expect fills no marker', async (t) => {
  const experiments = { 'own.yaml': `${LOSES}expect: { dropped: 0 }` };
  for (const words of ['own dropped', 'own timeline', 'abrupt,own sent,dropped']) {
    t.test(words, async (t) => {
      const lesson = `Fine: ${marker('abrupt dropped')}\nIt loses all ${marker(words)}\n`;
      const { exitCode, stderr, text, dir } = await regenerated(t, lesson, [], { experiments });
      t.same([exitCode, text, readdirSync(dir)], [1, lesson, ['experiments', 'lesson.md']]);
      t.match(stderr, /own\.yaml:\d+: the simulation of own misses its "expect": dropped was 3, expected 0/);
    });
  }
});

t.test('a real marker holds the accepted figures to expect', async (t) => {
  const dir = t.testdir({ experiments: { 'own.yaml': LOSES } });
  await acceptAsReal(dir, 'own', { fast: { downtimeMs: [10, 20] }, slow: { downtimeMs: [30, 90] } });
  for (const [expect, words, exitCode, message] of [
    ['{ dropped: 0 }', 'real', 1, /own\.yaml:\d+: the real baseline of own .* dropped was 3, expected 0/],
    ['{ downtimeMs: { max: 50 } }', 'real', 1, /downtimeMs was 90, expected at most 50/],
    ['{ downtimeMs: { min: 15 } }', 'runner=fast', 1, /downtimeMs was 10, expected at least 15/],
    ['{ answered: 0 }', 'real', 1, /answered was not measured/],
    ['{ downtimeMs: { max: 50 }, findings: { present: [crash-loop] } }', 'runner=fast', 0, /^$/],
  ]) {
    writeFileSync(join(dir, 'experiments/own.yaml'), `${LOSES}expect: ${expect}`);
    writeFileSync(join(dir, 'lesson.md'), `Lost ${marker(`own dropped ${words}`)}`);
    t.match(await exitdrill(dir, ['lessons', 'lesson.md']), { exitCode, stderr: message }, expect);
    t.match(readFileSync(join(dir, 'lesson.md'), 'utf8'), exitCode === 0 ? '>3<' : '>?<');
  }
});

t.test("from a subfolder, the user's experiment and baseline come before the shipped ones", async (t) => {
  const lesson = (figure) => `Lost ${marker('abrupt dropped', figure)}, ${marker('abrupt dropped real', figure)}`;
  const dir = t.testdir({ experiments: { 'abrupt.yaml': LOSES }, docs: { deep: { 'lesson.md': lesson() } } });
  await acceptAsReal(dir, 'abrupt');
  t.match(await exitdrill(join(dir, 'docs'), ['lessons', 'deep/lesson.md']), { exitCode: 0, stderr: /^$/ });
  t.equal(readFileSync(join(dir, 'docs/deep/lesson.md'), 'utf8'), lesson('3'));
});

t.test('every command says, once, that a shipped experiment stands in', async (t) => {
  const notice = 'notice: ./experiments has no "abrupt", so the one that exitdrill ships is used.';
  const dir = t.testdir({ '.git': {}, 'a.md': `A ${marker('abrupt sent')}`, 'b.md': `B ${marker('abrupt sent')}` });
  for (const command of [
    'lessons a.md b.md',
    'run abrupt --sim --json',
    'accept abrupt --sim',
    'validate abrupt',
    'list abrupt',
    'sweep abrupt --sim --vary load.burst=6',
    'tune abrupt --sim --vary load.burst=6..7 --goal sent=6',
  ])
    t.match(await exitdrill(dir, command.split(' ')), { exitCode: 0, stderr: new RegExp(`^${notice}$`) }, command);
  t.equal((await exitdrill(ROOT, ['validate', 'abrupt'])).stderr, '', 'but not in a clone');
});

t.test('a figure may be divided by one of an experiment whose name begins like a rate', async (t) => {
  const lesson = `A ${marker('= m-1.dropped/m-1.sent + 60/m')}`;
  t.match((await regenerated(t, lesson, [], { experiments: { 'm-1.yaml': LOSES } })).text, '>2<');
});

t.test('a marker or a claim that breaks its paragraph gets a notice, with its line', async (t) => {
  const [figure, claim] = [marker('abrupt dropped'), '<!-- exitdrill-assert abrupt.dropped > 0 -->'];
  const cases = [
    [`We lose\n${figure} *requests*.`, [2]],
    [`- ${figure} are lost.\n\n> ${claim} All *are* lost.`, [1, 3]],
    [`All are lost,\n${claim}\n${claim}\nas we see.`, [2]],
    [`All ${figure} are lost.\n${claim}\n\n${claim}\nNext.\n\n- One\n  ${claim}\n- Two`, []],
    [`Above\n${marker('abrupt timeline')}\n\n${marker('abrupt sent,dropped')}\n\n| A |\n|-|\n| ${figure} |`, []],
    [`<table><tr><td>\n${figure}\n</td></tr></table>`, []],
  ];
  for (const [index, [lesson, lines]] of cases.entries())
    await t.test(`case ${index + 1}`, async (t) => {
      const { exitCode, stderr } = await regenerated(t, lesson);
      const noticed = [...stderr.matchAll(/^notice: lesson\.md:(\d+): this line begins with a/gm)];
      t.same([exitCode, noticed.map(([, line]) => Number(line))], [0, lines]);
    });
});

t.test('a dagger that nothing explains gets a notice, which gives the words', async (t) => {
  const sentence = `Backoff\nloses ${marker('crash-backoff dropped', '10†')}.\n\n`;
  const notice = /lesson\.md:2: this figure gets a †, which nothing explains\. Add "† Depends on how long a process/;
  await t.test('alone', async (t) => t.match(await regenerated(t, sentence), { exitCode: 0, stderr: notice }));
  for (const rest of ['† Yours may differ.', marker('crash-backoff sent,dropped')])
    await t.test(rest, async (t) => t.notMatch((await regenerated(t, sentence + rest)).stderr, '†'));
});

t.test('a figure that only "varies" lists is not put down to start-up time', async (t) => {
  const experiments = { 'own.yaml': `${LOSES}varies: [dropped]` };
  const { text } = await regenerated(t, marker('own sent,dropped'), [], { experiments });
  t.match(text, /3† .*† Depends on timing\./s);
});
