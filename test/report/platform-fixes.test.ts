import t from 'tap';
import { FINDING_CODES, RULES } from '#harness/kinds/experiment/names';
import { RECIPES } from '#harness/kinds/http/fixes/index';
import { everyFix, fixOn, withPlatformFix } from '#harness/kinds/http/platform-fixes';
import { findingBlock } from '#harness/output/html/findings';
import { describeFinding } from '#harness/output/terminal/findings';
import { exitdrill, ROOT } from '../support/cli.js';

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
    uWSGI: 'unix_signal:2 ',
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
  for (const runtime of ['Next.js', 'Ruby', 'Java']) {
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
  t.equal(platform('in-flight-lost', 'gunicorn'), 'gunicorn');
  t.same(Object.keys(found('never-exits', 'uvicorn').fixFor), ['runtime', 'text'], "no code for http.server's sake");
  t.notOk('fixFor' in found('orphan-left', undefined, { main: 'sh' }), 'a run with no runtime stays as it is');
});

t.test('the report keeps the code as it is', async (t) => {
  t.match(findingBlock(found('in-flight-lost', 'NestJS')).text, '\n  const sockets = new Set&#60;Socket&#62;();\n');
});

t.test('in the terminal, a fix is a few lines', async (t) => {
  const fixLines = (code, runtime) =>
    describeFinding(found(code, runtime))
      .split(/^ {4}Fix .*\n?/m)[1]
      .split('\n');
  const long = FINDING_CODES.flatMap((code) =>
    Object.keys(RECIPES).flatMap((runtime) => (fixLines(code, runtime).length > 5 ? `${code}, ${runtime}` : [])),
  );
  t.same(long, []);
});

t.test('the command under a finding prints its code, for the stop signal of the run', async (t) => {
  for (const runtime of ['Next.js', 'Python']) {
    const finding = found('in-flight-lost', runtime, { signal: 'SIGINT' });
    const [, args] = /^ {4}Code +exitdrill (.*)$/m.exec(describeFinding(finding));
    const { stdout } = await exitdrill(ROOT, args.split(' '));
    t.ok(stdout.trimEnd().endsWith(`\n\n${finding.fixFor.code}`), args);
  }
});

t.test('explain prints code only for the platform that is asked for', async (t) => {
  const { stdout } = await exitdrill(ROOT, ['explain', 'in-flight-lost']);
  t.match(stdout, 'Code: exitdrill explain in-flight-lost --for go\n');
  t.notMatch(stdout, 'package main');
  t.match(await exitdrill(ROOT, ['explain', 'in-flight-lost', '--for', 'cobol']), {
    exitCode: 2,
    stderr: /one for node, /,
  });
  t.match(await exitdrill(ROOT, ['explain', '--for', 'go']), { exitCode: 2, stderr: /needs a finding/ });
});

t.test('explain can print every recipe', async (t) => {
  for (const [name, recipe] of Object.entries(RECIPES)) {
    const finding = FINDING_CODES.find((code) => RULES[code].recipeIn?.includes(name));
    const { stdout } = await exitdrill(ROOT, ['explain', finding, '--for', name]);
    const { code, text } = recipe('SIGTERM');
    const words = (said) => said.replace(/\s+/g, ' ').trim();
    t.match(words(stdout), words(code ?? text), name);
  }
});
