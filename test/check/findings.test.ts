import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { fixture } from '../support/check.js';
import { codes, ROOT } from '../support/cli.js';
import { needs, needsPidNamespace } from '../support/programs.js';
import { check, skippedAsDisturbed } from '../support/recorded.js';

const FAULTY = JSON.parse(readFileSync(join(ROOT, 'fixtures/servers/drills.json'), 'utf8'));
const CAUSES = { 'never-exits.py': /deadlock/, 'never-exits.mjs': /a timer/, 'orphan-left.py': /was killed/ };
const WARNINGS = [
  'second-signal-kills',
  'keep-alive-reset',
  'ready-while-stopping',
  'unclean-exit',
  'websocket-not-closed',
  'reload-ignored',
  'no-goaway',
];
const WARNING_DRILLS = ['silent-connection', 'crash-main', 'memory'];

for (const [file, drill, ...options] of FAULTY) {
  const [code] = file.split('.');
  const command = fixture(file);

  t.test(
    `${file} is found by ${drill}, and not in its mended twin`,
    file.endsWith('.py') ? needs('python3') : drill === 'pid-1' ? needsPidNamespace() : {},
    async (t) => {
      const dir = t.testdir();
      const faulty = await check(dir, ['--only', drill, ...options], command);
      const mended = await check(dir, ['--only', drill, ...options], [...command, 'mended']);
      if (skippedAsDisturbed(t, faulty.reasons + mended.reasons)) return;
      t.same(
        [faulty.found, faulty.findings[0]?.drill, faulty.exitCode],
        [[code], drill, WARNINGS.includes(code) || WARNING_DRILLS.includes(drill) ? 0 : 1],
      );
      t.match(faulty.findings[0]?.cause, CAUSES[file] ?? /./);
      t.same([mended.found, mended.verdict], [[], 'pass']);
    },
  );
}

t.test('close-race is a note, and fails nothing', async (t) => {
  const summary = await check(t.testdir(), ['--only', 'steady-load'], fixture('close-race.mjs'));
  t.same([codes(summary), summary.findings[0]?.severity, summary.exitCode], [['close-race'], 'note', 0]);
});

t.test('goaway-race is a note, which a GOAWAY in two steps avoids', async (t) => {
  const options = ['--only', 'keep-alive-reused', '--protocol', 'h2c'];
  const faulty = await check(t.testdir(), options, fixture('goaway-race.mjs'));
  const mended = await check(t.testdirName, options, [...fixture('goaway-race.mjs'), 'mended']);
  if (skippedAsDisturbed(t, faulty.reasons + mended.reasons)) return;
  t.same([codes(faulty), faulty.exitCode], [['goaway-race'], 0]);
  t.ok(faulty.drill('keep-alive-reused').causes['refused-stream'] > 0);
  t.same([codes(mended), mended.exitCode], [[], 0]);
});
