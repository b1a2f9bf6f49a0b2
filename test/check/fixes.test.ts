/** A server has a finding, and none once the fix is pasted in, as `explain` prints it. */
import { hash } from 'node:crypto';
import { readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { exitdrill, ROOT, server } from '../support/cli.js';
import { needs } from '../support/programs.js';
import { check, skippedAsDisturbed } from '../support/recorded.js';

t.setTimeout(1_800_000);

/** A replay builds nothing, and needs no program. */
const isReal = Boolean(process.env.SOAK || process.env.RECORD);
const node = process.execPath;
const template = (name) => readFileSync(server(`recipes/${name}`), 'utf8');

/** The first recipe of each language takes every drill that ends a running server. */
const ENDING_DRILLS = ['--skip', 'memory,port-taken,start-together,crash-at-start'];
/** The drills whose findings a recipe claims to fix. */
const STOP_DRILLS = ['--only', 'plain,keep-alive-reused,second-signal,silent-connection,client-abort,early-stop'];

function replaced(text, old, replacement) {
  if (!text.includes(old)) throw new Error(`"${old}" is not in:\n${text}`);
  return text.replace(old, replacement);
}

/** The words on one line, and the code after them. */
async function explained(finding, platform, signal) {
  const { stdout } = await exitdrill(ROOT, ['explain', finding, '--for', platform, '--signal', signal]);
  const [words, ...code] = stdout.split('\n\n');
  return { words: words.replaceAll(/\s+/g, ' '), code: code.join('\n\n') };
}

/** The arguments that the words give in backticks, and that begin with `start`. */
const quoted = (words, start) => new RegExp(`\`(${start}[^\`]*)\``).exec(words)[1].split(' ');

async function checked(t, { files = {}, build, command, usesFrameworks }, options) {
  const cwd = t.testdir(files);
  if (isReal && usesFrameworks) {
    await execa(join(ROOT, '.ci/install-frameworks'));
    symlinkSync(join(ROOT, '.tools/frameworks/node_modules'), join(cwd, 'node_modules'));
  }
  if (isReal && build) await execa(build[0], build.slice(1), { cwd, env: { NEXT_TELEMETRY_DISABLED: '1' } });
  return check(cwd, options, command);
}

/** Part of the recording's name, so that a recipe that is edited must be recorded again. */
const digestOf = (app) => hash('sha1', JSON.stringify(app).replaceAll(node, 'node').replaceAll(ROOT, '')).slice(0, 8);

function fixes(name, { platform, finding = 'in-flight-lost', drill = 'plain', signal = 'SIGTERM', ...how }) {
  const { program, options = [], drills = ENDING_DRILLS, broken, mended } = how;
  t.test(name, isReal && program ? needs(program) : {}, async (t) => {
    const fix = await explained(finding, platform, signal);
    await t.test('without the fix', async (t) => {
      const summary = await checked(t, broken, [...options, '--only', drill]);
      if (skippedAsDisturbed(t, summary.reasons)) return;
      t.match(
        summary.findings.find(({ code }) => code === finding),
        {
          fixFor: { runtime: platform, ...(fix.code && { code: fix.code.trimEnd() }) },
        },
      );
    });
    const app = mended(fix);
    await t.test(`as of ${digestOf(app)}`, async (t) => {
      const summary = await checked(t, app, [...options, ...drills]);
      if (skippedAsDisturbed(t, summary.reasons)) return;
      t.same(summary.found, [], 'no error and no warning');
      // crash-main is only for a server whose children hold the port.
      const owed = summary.runs.filter(({ name, verdict }) => name !== 'crash-main' || verdict !== 'skipped');
      t.same(
        owed.filter(({ verdict }) => verdict !== 'pass').map(({ name, reason }) => `${name}: ${reason}`),
        [],
      );
      t.equal(summary.exitCode, 0);
    });
  });
}

const nodeApp = (file, code = '') => ({ files: { [file]: `${code}\n${template(file)}` }, command: [node, file] });
const onNode = (file, edit = (code) => code) => ({
  platform: 'Node',
  broken: nodeApp(file),
  mended: ({ code }) => nodeApp(file, edit(code)),
});

fixes('Node, under pm2', { ...onNode('node.mjs'), signal: 'SIGINT', options: ['--profile', 'pm2'] });

fixes('Node, with a large response', {
  ...onNode('node.mjs'),
  finding: 'response-truncated',
  drill: 'slow-reader',
  broken: nodeApp('node.mjs', "process.on('SIGTERM', () => server.close());"),
  options: ['--path', '/large'],
  drills: ['--only', 'slow-reader'],
});

fixes('Express, as CommonJS', { ...onNode('express.cjs'), drills: STOP_DRILLS });

fixes('Fastify, on both addresses of localhost', {
  ...onNode('fastify.mjs', (code) => replaced(code, '// Close pools here. In Fastify: ', '')),
  drills: STOP_DRILLS,
});

const nextApp = (files, command) => ({
  usesFrameworks: true,
  files: { 'package.json': '{}', app: { 'route.js': template('next-route.js') }, ...files },
  build: [node, 'node_modules/next/dist/bin/next', 'build', '--webpack'],
  command: [node, ...command, '--hostname', '127.0.0.1'],
});

fixes('Next', {
  platform: 'Next.js',
  finding: 'idle-connection-blocks-exit',
  drill: 'silent-connection',
  drills: STOP_DRILLS,
  broken: nextApp({}, ['node_modules/next/dist/bin/next', 'start']),
  mended: ({ words, code }) => nextApp({ 'drain.mjs': code }, quoted(words, 'node ').slice(1)),
});

const nestApp = (adapter, sources) => ({
  usesFrameworks: true,
  files: { 'package.json': '{ "type": "module", "dependencies": { "@nestjs/core": "*" } }', src: sources },
  build: [
    join(ROOT, 'node_modules/.bin/tsc'),
    ...'--strict --experimentalDecorators --skipLibCheck --module nodenext --types node src/main.ts'.split(' '),
  ],
  command: [node, 'src/main.js', adapter],
});

for (const adapter of ['express', 'fastify']) {
  const main = template('nest.ts.txt');
  fixes(`NestJS on ${adapter}`, {
    platform: 'NestJS',
    finding: 'errors-while-draining',
    drills: adapter === 'express' ? STOP_DRILLS : ['--only', 'plain,silent-connection'],
    broken: nestApp(adapter, { 'main.ts': main }),
    mended: ({ code }) =>
      nestApp(adapter, {
        'drain.ts': code,
        'main.ts': `import { closeOnSignal } from './drain.js';\n${replaced(main, 'app.enableShutdownHooks()', 'closeOnSignal(app)')}`,
      }),
  });
}

const scriptApp = (script, drain) => ({
  files: { ...nodeApp('node.mjs', drain).files, 'start.sh': script },
  command: ['dash', 'start.sh'],
});
const { code: nodeRecipe } = await explained('in-flight-lost', 'Node', 'SIGTERM');

fixes('Node and a helper, behind a dash script', {
  platform: 'Shell wrappers',
  program: 'dash',
  finding: 'orphan-left',
  broken: scriptApp(`sleep 60 &\n"${node}" node.mjs &\ntrap 'kill $!; wait $!; exit' TERM\nwait`, nodeRecipe),
  mended: ({ code }) =>
    scriptApp(replaced(replaced(code, 'your-helper', 'sleep 60'), 'your-server', `"${node}" node.mjs`), nodeRecipe),
});

const pythonApp = (recipe) => ({
  files: { 'server.py': template('python.py'), 'recipe.py': recipe },
  command: ['python3', 'server.py'],
});

fixes('Python', {
  platform: 'Python',
  program: 'python3',
  broken: pythonApp('import http.server\nserve = lambda *args: http.server.ThreadingHTTPServer(*args).serve_forever()'),
  mended: ({ code }) => pythonApp(code),
});

const APPS = dirname(server('apps.py'));
const uwsgiApp = (settings) => ({
  files: {
    'app.ini': `[uwsgi]\nmodule = slow_start:wsgi\nprocesses = 8\n${settings}`,
    // uWSGI listens before it loads the application, so early-stop meets this import.
    'slow_start.py': 'import time\nfrom apps import wsgi\ntime.sleep(0.2)',
  },
  command: ['uwsgi_python3', '--pythonpath', APPS, '--http-socket', '127.0.0.1:{port}', '--ini', 'app.ini'],
});

fixes('uWSGI', {
  platform: 'uWSGI',
  program: 'uwsgi_python3',
  broken: uwsgiApp('master = true\ndie-on-term = true'),
  mended: ({ code }) => uwsgiApp(code),
});

const SERVERS = {
  gunicorn: ['--chdir', APPS, '--bind', '127.0.0.1:{port}', 'apps:wsgi'],
  uvicorn: ['--app-dir', APPS, '--port', '{port}', '--lifespan', 'off', 'apps:asgi'],
};

/** Where the fix is an option of the server, which the words quote. */
for (const [platform, finding, drill, ...args] of [
  ['gunicorn', 'backlog-reset', 'plain'],
  ['gunicorn', 'keep-alive-reset', 'keep-alive-reused', '--threads', '8'],
  ['uvicorn', 'keep-alive-reset', 'keep-alive-reused'],
]) {
  const command = [platform, ...SERVERS[platform], ...args];
  fixes(`${platform}, with ${finding}`, {
    platform,
    program: platform,
    finding,
    drill,
    drills: ['--only', drill],
    broken: { command },
    mended: ({ words }) => ({ command: [...command, ...quoted(words, '--')] }),
  });
}

const goApp = (serve) => ({
  files: { 'main.go': template('main.go'), 'serve.go': serve },
  build: ['go', 'build', '-o', 'server', 'main.go', 'serve.go'],
  command: ['./server'],
});

fixes('Go', {
  platform: 'Go',
  program: 'go',
  broken: goApp('package main\nimport "net/http"\nfunc serve(srv *http.Server) error { return srv.ListenAndServe() }'),
  mended: ({ code }) => goApp(code),
});

const pumaApp = (settings) => ({
  files: {
    'config.ru': template('config.ru'),
    config: { 'puma.rb': `bind "tcp://127.0.0.1:#{ENV['PORT']}"\n${settings}` },
  },
  command: ['puma', '--threads', '1:1'],
});

fixes('Ruby', {
  platform: 'Ruby',
  program: 'puma',
  finding: 'backlog-reset',
  broken: pumaApp(''),
  mended: ({ code }) => pumaApp(code),
});

const javaApp = (drain) => ({
  files: { 'Main.java': template('Main.java'), 'Drain.java': drain },
  build: ['javac', 'Main.java', 'Drain.java'],
  command: ['java', '-cp', '.', 'Main'],
});

fixes('Java', {
  platform: 'Java',
  program: 'javac',
  broken: javaApp(`class Drain {
    static void start(com.sun.net.httpserver.HttpServer server, Object context) {
      server.setExecutor(java.util.concurrent.Executors.newCachedThreadPool());
      server.start();
    }
  }`),
  mended: ({ code }) => javaApp(code),
});
