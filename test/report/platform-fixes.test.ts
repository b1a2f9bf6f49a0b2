import t from 'tap';
import { FINDING_CODES, RULES } from '#harness/kinds/experiment/names';
import { RECIPES } from '#harness/kinds/http/fixes/index';
import { everyFix, fixOn, withPlatformFix } from '#harness/kinds/http/platform-fixes';
import { findingBlock } from '#harness/output/html/findings';
import { describeFinding, explainRule } from '#harness/output/terminal/findings';
import { generatedFiles } from '#scripts/generated-files';

function found(code, runtime, { signal = 'SIGTERM', main = 'node' } = {}) {
  const history = { generations: [{ pid: 7, runtime }], all: () => [{ processes: [{ pid: 7, name: main }] }] };
  const finding = { code, severity: 'error', message: 'Seen.', cause: 'Cause.', fix: 'Fix.' };
  return withPlatformFix(finding, RULES[code], {
    history,
    plan: { worker: { protocol: { name: 'http' } }, supervisor: { stop: { signal } } },
  });
}

t.test('the code names the stop signal as its runtime spells it', async (t) => {
  const spellings = {
    Node: "process.on('SIGINT'",
    'Next.js': "process.on('SIGINT'",
    NestJS: "process.on('SIGINT'",
    Python: 'signal.SIGINT',
    Go: 'syscall.SIGINT',
    Ruby: "trap('INT')",
    Java: 'SIGINT',
  };
  for (const [runtime, spelling] of Object.entries(spellings)) {
    const { fixFor } = found('in-flight-lost', runtime, { signal: 'SIGINT' });
    t.match(fixFor, { runtime, code: spelling });
    t.notMatch(fixFor.code, /TERM/);
  }
});

t.test('no Node or Go text names another stop signal, and no text keeps its placeholder', async (t) => {
  const underSigint = FINDING_CODES.flatMap((code) => ['Node', 'Go'].map((on) => fixOn(on, RULES[code], 'SIGINT')));
  t.notMatch(JSON.stringify(underSigint), /SIGTERM/);
  t.notMatch(JSON.stringify(FINDING_CODES.map((code) => everyFix(RULES[code]))), /\{signal\}/);
});

t.test('there is no code for a signal that the runtime cannot drain on', async (t) => {
  for (const runtime of ['Ruby', 'Java']) {
    const { fixFor } = found('in-flight-lost', runtime, { signal: 'SIGQUIT' });
    t.match(fixFor.text, 'Make the stop signal SIGTERM or SIGINT');
    t.equal(fixFor.code, undefined);
  }
  t.equal(found('in-flight-lost', 'Node', { signal: 'SIGKILL' }).fixFor, undefined);
});

t.test('the choice of platform', async (t) => {
  const platform = (...run) => found(...run).fixFor?.runtime;
  t.equal(platform('signal-not-forwarded', 'Node', { main: 'dash' }), 'Shell wrappers');
  t.equal(platform('orphan-left', 'Go', { main: 'start.sh' }), 'Shell wrappers');
  t.equal(platform('signal-not-forwarded', 'Node', { main: 'npm start' }), 'Node');
  t.equal(platform('in-flight-lost', 'Python', { main: 'sh' }), 'Python');
  t.equal(platform('abort-crashes', 'NestJS'), 'Node');
  t.notOk('fixFor' in found('orphan-left', undefined, { main: 'sh' }), 'a run with no runtime stays as it is');
});

t.test('reports keep the code as it is', async (t) => {
  const python = found('in-flight-lost', 'Python');
  t.ok(describeFinding(python).includes(`\n${python.fixFor.code}`));
  const second = describeFinding(found('keep-alive-reset', 'Python'), '', [python]);
  t.notOk(second.includes('def serve'));
  t.match(second, /above,\s+under\s+in-flight-lost/);
  t.match(findingBlock(found('in-flight-lost', 'NestJS')).text, '\n  const sockets = new Set&#60;Socket&#62;();\n');
});

t.test('explain shows every recipe, and the findings page shows each once', async (t) => {
  const explained = ['in-flight-lost', 'orphan-left'].map((code) => explainRule(code, RULES[code])).join();
  const page = (await generatedFiles())['docs/reference/findings.md'];
  for (const [name, recipe] of Object.entries(RECIPES)) {
    const { code } = recipe('SIGTERM');
    t.ok(explained.includes(code), name);
    t.equal(page.split(code).length, 2, name);
  }
});
