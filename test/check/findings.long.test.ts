import t from 'tap';
import { check, fixture } from '../support/check.js';
import { codes, skippedAsDisturbed } from '../support/cli.js';
import { needs } from '../support/programs.js';

/** Each faulty server, the drill that shows its fault, and the options that it needs. */
const FAULTY = [
  ['in-flight-lost.mjs', 'plain'],
  ['response-truncated.mjs', 'slow-reader'],
  ['errors-while-draining.mjs', 'plain'],
  ['backlog-reset.py', 'plain'],
  ['grace-too-short.mjs', 'plain', '--grace', '500ms'],
  ['idle-connection-blocks-exit.mjs', 'keep-alive-held', '--grace', '1s'],
  ['stream-blocks-exit.mjs', 'stream', '--stream', '/events', '--grace', '1s'],
  ['stream-blocks-exit.mjs', 'upgrade', '--upgrade', '/socket', '--grace', '1s'],
  ['never-exits.mjs', 'plain', '--grace', '1s'],
  ['signal-not-forwarded.sh', 'plain'],
  ['orphan-left.mjs', 'plain'],
  ['second-signal-kills.mjs', 'second-signal'],
  ['keep-alive-reset.mjs', 'keep-alive-reused'],
  ['refused-while-routed.mjs', 'routing-lag', '--routing-lag', '500ms'],
  ['ready-too-early.mjs', 'control'],
  ['fails-without-fault.mjs', 'control'],
  ['port-not-reusable.py', 'restart'],
  ['crash-loop.sh', 'control', '--ready', '/health', '--ready-timeout', '2s'],
  ['worker-replaced.mjs', 'control'],
  ['liveness-starved.mjs', 'liveness', '--liveness'],
  ['confirmed-write-lost.mjs', 'stop-after-reply', '--effects'],
  ['duplicate-effect.mjs', 'retry', '--effects'],
  ['idle-connection-blocks-exit.mjs', 'silent-connection', '--grace', '1s'],
  ['never-exits.py', 'plain', '--grace', '1s'],
  ['orphan-left.py', 'crash-main'],
  ['signal-lost-at-start.mjs', 'early-stop'],
  ['ready-while-stopping.mjs', 'plain', '--ready', '/health'],
  ['unclean-exit.mjs', 'plain'],
  ['abort-crashes.mjs', 'client-abort'],
  ['abort-blocks-exit.mjs', 'client-abort', '--grace', '1s'],
  ['respawn-while-stopping.mjs', 'plain', '--grace', '1s'],
  ['drain-deadline-too-short.mjs', 'plain'],
  ['stale-state-blocks-start.mjs', 'crash'],
  ['websocket-not-closed.mjs', 'upgrade', '--upgrade', '/socket'],
  ['reload-loses-requests.mjs', 'reload', '--reload', 'SIGHUP'],
  ['reload-ignored.mjs', 'reload', '--reload', 'SIGHUP'],
];
const CAUSES = { 'never-exits.py': /deadlock/, 'never-exits.mjs': /a timer/, 'orphan-left.py': /was killed/ };
const WARNINGS = [
  'second-signal-kills',
  'keep-alive-reset',
  'ready-while-stopping',
  'unclean-exit',
  'websocket-not-closed',
];

for (const [file, drill, ...options] of FAULTY) {
  const [code] = file.split('.');
  const command = fixture(file);

  t.test(
    `${code} is found by ${drill}, and not in its mended twin`,
    file.endsWith('.py') ? needs('python3') : {},
    async (t) => {
      const dir = t.testdir();
      const faulty = await check(dir, ['--only', drill, ...options], command);
      const mended = await check(dir, ['--only', drill, ...options], [...command, 'mended']);
      if (skippedAsDisturbed(t, faulty.reasons + mended.reasons)) return;
      t.same(
        [faulty.found, faulty.findings[0]?.drill, faulty.exitCode],
        [[code], drill, WARNINGS.includes(code) ? 0 : 1],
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
