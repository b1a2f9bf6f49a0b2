import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { exitdrill, exitdrillJson, project, server } from '../support/cli.js';
import { needs } from '../support/programs.js';

const source = (name) => server(`crashes/${name}`);
const CRASHES = [
  {
    command: ['node', source('crash.mjs')],
    code: 1,
    trace: /TypeError: the card.*at chargeCard.*\[cause\]: Error: no reply from \*\*\*/s,
  },
  {
    command: ['python3', source('crash.py')],
    code: 1,
    trace: /Traceback.*no reply from \*\*\*.*Traceback.*charge_card.*TypeError: the card/s,
  },
  {
    command: ['ruby', source('crash.rb')],
    code: 1,
    trace: /charge_card': the card.*<main>.*no reply from \*\*\* \(IOError\)/s,
  },
  {
    build: ['javac', '-d', '.', source('Crash.java')],
    command: ['java', '-cp', '..', 'Crash'],
    code: 1,
    trace:
      /IllegalStateException: the card.*Crash\.chargeCard.*Caused by: java\.io\.IOException: no reply from \*\*\*/s,
  },
  {
    build: ['go', 'build', '-o', 'crash', source('crash.go')],
    command: ['../crash'],
    code: 2,
    trace: /panic: the card has no number: no reply from \*\*\*.*main\.chargeCard.*left out 1\d,\d+ lines/s,
  },
];

for (const { build, command, code, trace } of CRASHES) {
  const [program, ...args] = build ?? command;
  t.test(`a crash under load shows its whole trace: ${program}`, needs(program), async (t) => {
    const dir = project(t, {
      worker: { command, env: { BANK_TOKEN: 'plum-4471-secret' } },
      supervisor: { restart: { when: 'never' } },
      load: { requests: 4, interval: '50ms' },
      expect: { dropped: 0 },
    });
    if (build) await execa(program, args, { cwd: dir });
    const { stdout } = await exitdrill(dir, ['run']);
    const { run } = await exitdrillJson(dir, ['report', '--junit', 'junit.xml', '--markdown', 'summary.md']);
    t.match(run.exits, { length: 1, 0: { who: 'worker', how: 'by-itself', code, hasTrace: true } });
    const files = ['junit.xml', 'summary.md', 'results/report.html'].map((file) =>
      readFileSync(join(dir, file), 'utf8'),
    );
    const decoded = files.map((text) => text.replace(/&#(\d+);/g, (_, number) => String.fromCharCode(number)));
    for (const text of [stdout, run.exits[0].lines.join('\n'), ...decoded]) {
      t.match(text, trace);
      t.notMatch(text, 'plum-4471');
    }
  });
}
