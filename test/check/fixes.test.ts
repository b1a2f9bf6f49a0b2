/** A server that is made from a recipe's very text passes every default drill. */
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import { RECIPES } from '#harness/kinds/http/fixes/index';
import { server } from '../support/cli.js';
import { needs } from '../support/programs.js';
import { check, skippedAsDisturbed } from '../support/recorded.js';

t.setTimeout(600_000);

const template = (name) => readFileSync(server(`recipes/${name}`), 'utf8');
const recipe = (platform, signal = 'SIGTERM') => RECIPES[platform](signal).code;
const nodeServer = (signal) => ({ 'server.mjs': template('node.mjs') + recipe('Node', signal) });

/** Part of the recording's name, so that a recipe that is edited must be recorded again. */
const digestOf = (files) => hash('sha1', JSON.stringify(files).replaceAll(process.execPath, 'node')).slice(0, 8);

const passes =
  ({ files, build, command, options = [] }) =>
  (t) =>
    t.test(`as of ${digestOf(files)}`, async (t) => {
      const cwd = t.testdir(files);
      if (build) await execa(build[0], build.slice(1), { cwd });
      const summary = await check(cwd, options, command);
      if (skippedAsDisturbed(t, summary.reasons)) return;
      t.same(summary.found, [], 'no error and no warning');
      t.same(
        summary.runs.filter(({ verdict }) => verdict !== 'pass').map(({ name, reason }) => `${name}: ${reason}`),
        [],
      );
      t.equal(summary.exitCode, 0);
    });

t.test(
  'Node, under pm2',
  passes({ files: nodeServer('SIGINT'), command: [process.execPath, 'server.mjs'], options: ['--profile', 'pm2'] }),
);

t.test(
  'Node, with a large response',
  passes({
    files: nodeServer(),
    command: [process.execPath, 'server.mjs'],
    options: ['--path', '/large', '--only', 'slow-reader'],
  }),
);

t.test(
  'Node and a helper, behind a dash script',
  needs('dash'),
  passes({
    files: {
      ...nodeServer(),
      'start.sh': recipe('Shell wrappers')
        .replace('your-helper', 'sleep 60')
        .replace('your-server', `"${process.execPath}" server.mjs`),
    },
    command: ['dash', 'start.sh'],
  }),
);

t.test(
  'Python',
  needs('python3'),
  passes({
    files: { 'server.py': template('python.py'), 'recipe.py': recipe('Python') },
    command: ['python3', 'server.py'],
  }),
);

t.test(
  'Go',
  needs('go'),
  passes({
    files: { 'main.go': template('main.go'), 'serve.go': recipe('Go') },
    build: ['go', 'build', '-o', 'server', 'main.go', 'serve.go'],
    command: ['./server'],
  }),
);

t.test(
  'Ruby',
  needs('puma'),
  passes({
    files: {
      'config.ru': template('config.ru'),
      config: { 'puma.rb': `bind "tcp://127.0.0.1:#{ENV['PORT']}"\n${recipe('Ruby')}` },
    },
    command: ['puma'],
  }),
);

t.test(
  'Java',
  needs('javac'),
  passes({
    files: { 'Main.java': template('Main.java'), 'Drain.java': recipe('Java') },
    build: ['javac', 'Main.java', 'Drain.java'],
    command: ['java', '-cp', '.', 'Main'],
  }),
);
