import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { codes, exitdrill, exitdrillJson, project } from '../support/cli.js';
import { deployment, ignoredBy, importing } from '../support/platforms.js';
import { needs, python } from '../support/programs.js';

const SHELL_FORM = 'CMD node server.js';
const EXEC_FORM = 'CMD ["node", "server.js"]';
const behind = (entrypoint: string, ...lines: string[]) => ({
  Dockerfile: ['FROM node:20', `ENTRYPOINT ${JSON.stringify(entrypoint.split(' '))}`, ...lines].join('\n'),
});
const compose = (keys: string, ...lines: string[]) => ({
  'compose.yaml': `services:\n  web: { build: ., ${keys} }`,
  Dockerfile: ['FROM node:20', ...lines].join('\n'),
});

/** What differs from a server that is PID 1 and gets SIGTERM. */
function importedAs(t, files): string {
  const experiment = importing(t, files);
  const { worker, supervisor } = experiment.settings;
  return [
    worker.pid1 === false && 'init',
    supervisor.stop.target === 'group' && 'group',
    worker.command[0] === '/bin/sh' && 'shell',
    ignoredBy(experiment).includes('a script') && 'script',
    supervisor.stop.signal !== 'SIGTERM' && supervisor.stop.signal,
  ]
    .filter(Boolean)
    .join(' ');
}

t.test('a shell is found behind inits and wrappers', async (t) => {
  for (const [entrypoint, before] of [
    ['', ''],
    ['/sbin/tini -e 143 --', 'init'],
    ['tini -s -p SIGKILL -e143 --', 'init'],
    ['tini -vg --', 'init group'],
    ['dumb-init', 'init group'],
    ['dumb-init --single-child --', 'init'],
    ['catatonit --', 'init'],
    ['catatonit -g --', 'init group'],
    ['gosu app', ''],
    ['su-exec app:app', ''],
    ['/usr/bin/env -i -u HOME A=1', ''],
    ['setpriv --reuid 1000 --regid=1000 --init-groups', ''],
    ['chpst -u app nice -n 5', ''],
    ['gosu app tini -- env A=1', 'init'],
    ['env TINI_KILL_PROCESS_GROUP=1 tini --', 'init group'],
    ['dumb-init tini --', 'init'],
    ['dockerize -wait tcp://db:5432', ''],
  ]) {
    t.equal(importedAs(t, behind(entrypoint, SHELL_FORM)), `${before} shell`.trim(), `${entrypoint}, shell form`);
    t.equal(importedAs(t, behind(entrypoint, EXEC_FORM)), before, `${entrypoint}, exec form`);
  }
});

t.test('shells, scripts, variables and rewritten signals', async (t) => {
  for (const [files, expected] of [
    [behind('', 'CMD ["sh", "-e", "-c", "node server.js"]'), 'shell'],
    [behind('', 'SHELL ["/usr/bin/env", "bash", "-euo", "pipefail", "-c"]', SHELL_FORM), ''],
    [behind('', 'SHELL ["/usr/bin/env", "bash", "-euo", "pipefail", "-c"]', 'CMD node a.js | tee log'), 'shell'],
    [behind('', 'CMD migrate && exec dumb-init node server.js'), 'init group'],
    [behind('', 'CMD dumb-init node server.js'), 'shell'],
    [behind('', `CMD exec gosu app sh -c 'node server.js'`), 'shell'],
    [behind('', 'CMD ["sh", "-c", "exec \\"$@\\"", "sh", "tini", "--", "node"]'), 'init'],
    [behind('gosu app', 'CMD ["./start.sh"]'), 'script'],
    [behind('docker-entrypoint.sh', SHELL_FORM), 'shell'],
    [behind('docker-entrypoint.sh', EXEC_FORM), 'script'],
    [behind('tini --', 'CMD ["node", "-g"]'), 'init'],
    [behind('tini --', 'ENV TINI_KILL_PROCESS_GROUP=1', EXEC_FORM), 'init group'],
    [behind('dumb-init', 'ENV DUMB_INIT_SETSID 0', EXEC_FORM), 'init'],
    [behind('dumb-init -c -r 15:3', EXEC_FORM), 'init SIGQUIT'],
    [behind('dumb-init -c --rewrite=15:3', 'STOPSIGNAL SIGINT', EXEC_FORM), 'init SIGINT'],
    [compose('entrypoint: [""], command: sh -c "node server.js"'), 'shell'],
    [compose('entrypoint: []', 'ENTRYPOINT ["tini", "--"]', SHELL_FORM), 'shell'],
    [compose('init: true, environment: [TINI_KILL_PROCESS_GROUP=1]', EXEC_FORM), 'init group'],
    [compose('entrypoint: dumb-init node, environment: { DUMB_INIT_SETSID: 0 }'), 'init'],
    [{ ...compose('init: true, env_file: a.env', EXEC_FORM), 'a.env': 'TINI_KILL_PROCESS_GROUP=1' }, 'init group'],
    [{ ...compose('entrypoint: dumb-init node, env_file: [{ path: a.env }]'), 'a.env': 'DUMB_INIT_SETSID=0' }, 'init'],
    [
      {
        ...compose('entrypoint: dumb-init node, env_file: a.env, environment: [DUMB_INIT_SETSID=1]'),
        'a.env': 'DUMB_INIT_SETSID=0',
      },
      'init group',
    ],
    [
      { ...compose('init: true, environment: [TINI_KILL_PROCESS_GROUP]'), '.env': 'TINI_KILL_PROCESS_GROUP=1' },
      'init group',
    ],
    [deployment({ command: ['tini', '--'], env: [{ name: 'TINI_KILL_PROCESS_GROUP', value: '1' }] }), 'init group'],
  ])
    t.equal(importedAs(t, files), expected, JSON.stringify(files));
});

t.test('an env file is opened only for an init, and is named if it is missing', async (t) => {
  t.equal(importedAs(t, { ...compose('env_file: a.env', EXEC_FORM), 'a.env': 'not an env file' }), '');
  t.match(ignoredBy(importing(t, compose('init: true, env_file: a.env'))), /env_file \(there is no .*a\.env/);
});

// The parent outlives the signal for a moment, and writes down how many children got it. One child has left its group.
const COUNTS_SIGNALLED = `
import os, signal, subprocess, time
from http.server import HTTPServer, SimpleHTTPRequestHandler
children = [subprocess.Popen(["sleep", "60"], start_new_session=own) for own in (False, True)]
def count(*_):
    time.sleep(0.5)
    with open("signalled", "w") as file:
        file.write(str(sum(child.poll() is not None for child in children)))
    os._exit(0)
signal.signal(signal.SIGTERM, count)
HTTPServer(("127.0.0.1", int(os.environ["PORT"])), SimpleHTTPRequestHandler).serve_forever()`;

for (const [init, signalled] of [
  ['tini -s --', '0'],
  ['tini -s -g --', '1'],
  ['dumb-init', '1'],
  ['dumb-init -c', '0'],
  ['catatonit -g --', '1'],
])
  t.test(`an imported "${init}" signals the processes that the real one does`, needs(init.split(' ')[0]), async (t) => {
    const server = [python(), '-c', COUNTS_SIGNALLED];
    for (const [command, supervisor] of [
      [[...init.split(' '), ...server], { profile: 'docker' }],
      [server, { from: '../Dockerfile' }],
    ]) {
      const faults = [{ do: 'stop', when: { answered: 1 } }];
      const dir = project(t, { worker: { command }, supervisor, load: { burst: 1 }, faults }, behind(init, EXEC_FORM));
      await exitdrill(dir, ['run', 'x']);
      t.equal(readFileSync(join(dir, 'experiments/signalled'), 'utf8'), signalled);
    }
  });

const DRAINS = `const server = http.createServer(() => {}).listen(process.env.PORT);
  process.on('SIGTERM', () => server.close());`;

t.test('behind dumb-init, a shell that dies of the signal takes a draining server with it', async (t) => {
  const experiment = {
    worker: { command: [process.execPath, '--eval', DRAINS] },
    supervisor: { from: '../Dockerfile' },
    load: { burst: 2 },
    faults: [{ do: 'stop', when: { read: 2 } }],
  };
  const { run } = await exitdrillJson(project(t, experiment, behind('dumb-init', SHELL_FORM)), ['run', 'x']);
  t.match(run.metrics, { dropped: 2, graceKills: 0 });
  t.same(codes(run), ['signal-not-forwarded']);
});
