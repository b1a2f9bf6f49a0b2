import { AssertionError } from 'node:assert';
import t from 'tap';
import { unwrapped } from '../support/cli.js';

// The terminal's colours are chosen on import.
process.stdout.isTTY = true;
process.env.TERM = 'xterm';
delete process.env.NO_COLOR;
const { assertPassed, BadInputError, runExperiment } = await import('#harness/index');

const options = { world: 'simulated', resultsDir: t.testdir() };
const passed = await runExperiment('graceful-500ms', options);

function errorOf(result) {
  try {
    return assertPassed(result);
  } catch (error) {
    return error;
  }
}

t.test('only a pass passes', async (t) => {
  t.equal(errorOf(passed), undefined);
  for (const verdict of ['fail', 'inconclusive', 'skipped', 'error'])
    t.match(errorOf({ ...passed, verdict }), { code: 'ERR_ASSERTION', actual: verdict, expected: 'pass' });
  for (const other of [undefined, {}, 'pass', Promise.resolve(passed)]) t.type(errorOf(other), BadInputError);
});

t.test('the message tells what was found, without colour, and the stack starts at the caller', async (t) => {
  const result = await runExperiment('graceful-500ms', { ...options, set: ['supervisor.stop.grace=50ms'] });
  const error = errorOf({
    ...result,
    exits: [{ ...result.exits[0], silentMs: 0, lines: ['\x1b[31mdraining\x1b[0m'] }],
  });
  t.type(error, AssertionError);
  t.match(error.message, /^FAIL graceful-500ms: answered was 0, expected 6/);
  t.match(error.message, /missed {2}expect\.answered: .*graceful-500ms\.yaml:\d+/s);
  const [{ code, message, cause, fix }] = result.findings;
  for (const part of [
    result.summary,
    code,
    `Seen ${message}`,
    `Cause ${cause}`,
    `Fix ${fix}`,
    'died of SIGKILL',
    '│ draining',
    result.dir,
  ])
    t.match(unwrapped(error.message), part);
  t.notMatch(error.message, '\x1b');
  t.match(/^ +at .*/m.exec(error.stack)[0], /errorOf .*assert-passed\.test/);
});
