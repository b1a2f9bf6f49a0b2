import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exitdrill, exitdrillJson, project, ROOT, unwrapped } from '../support/cli.js';
import { importing } from '../support/platforms.js';

const config = (name) => readFileSync(join(ROOT, 'test/support/configs', name), 'utf8');
const experiment = (from, supervisor = {}) => ({
  worker: { command: ['serve'] },
  supervisor: { from, ...supervisor },
  load: { burst: 1 },
});

const read = (t, name, text, { service, ...supervisor } = {}) =>
  importing(t, { [name]: text }, { service, supervisor });

const SAMPLES = [
  [
    'deployment.yaml',
    'app',
    {
      profile: 'kubernetes',
      stop: { grace: '45s', preStop: '5s' },
      liveness: { http: '/ready', interval: '5s', failures: 3 },
      memory: { limit: '500000KiB' },
    },
  ],
  [
    'compose.yaml',
    'api',
    {
      profile: 'docker',
      restart: { when: 'failure', limit: 3 },
      stop: { signal: 'SIGQUIT', grace: '90s' },
      memory: { limit: '512MiB' },
    },
  ],
  [
    'api.service',
    undefined,
    {
      profile: 'systemd',
      restart: {
        when: 'failure',
        window: '1m',
        delay: ['1s', '2s', '4s', '8s', '16s'],
        cleanExits: { 5: '143', 6: 'SIGUSR1' },
      },
      stop: { target: 'main', grace: '90s' },
      memory: { limit: '512MiB' },
    },
  ],
  [
    'supervisord.conf',
    undefined,
    {
      profile: 'supervisord',
      restart: { when: 'always', limit: 5, shortRunDelay: { 4: '5s' } },
      stop: { signal: 'SIGQUIT', grace: '25s', target: 'tree', kill: 'tree' },
    },
  ],
  [
    'ecosystem.json5',
    undefined,
    {
      profile: 'pm2',
      restart: { limit: 4, window: '10s', neverOn: ['0', 'signal'], delay: ['5s', '7500ms', '11250ms', '15s'] },
      stop: { signal: 'SIGINT', grace: '5s' },
      memory: { limit: '512MiB', action: 'stop' },
    },
  ],
];

t.test('each format gives its settings, in its own units, however it was saved', async (t) => {
  for (const [name, service, expected] of SAMPLES) {
    const { supervisor } = read(t, name, config(name), { service }).settings;
    t.has(supervisor, expected, name);
    t.same(
      read(t, name, `\uFEFF${config(name).replaceAll('\n', '\r\n')}`, { service }).settings.supervisor,
      supervisor,
      `${name} from Windows`,
    );
  }
});

t.test("the experiment's own keys win, and it is told what was taken, defaulted and ignored", async (t) => {
  const { settings, imported } = read(t, 'compose.yaml', config('compose.yaml'), {
    service: 'api',
    stop: { grace: '3s' },
    memory: null,
  });
  t.same([settings.supervisor.stop.grace, settings.supervisor.memory], ['3s', undefined]);
  t.match(
    imported.taken.find(({ key }) => key === 'stop.grace'),
    { from: 'stop_grace_period', written: '1m30s', remark: 'overridden' },
  );
  t.same(
    imported.defaulted.map(({ key }) => key),
    ['restart.delay', 'restart.resetAfter', 'stop.target', 'survivors'],
  );
  t.same(
    imported.ignored.map(({ from }) => from),
    ['healthcheck'],
  );
});

t.test('what a platform would do with a doubtful value, we do, and say', async (t) => {
  const compose = read(
    t,
    'c.yml',
    'services: { a: { stop_grace_period: 500ms, restart: always, deploy: { restart_policy: { delay: 5s } } } }',
  );
  t.has(compose.settings.supervisor, { stop: { grace: '0ms' }, restart: { when: 'never' } });
  const unit = read(t, 'a.service', '[Service]\nTimeoutStopSec=0\nMemoryMax=512MB\nStartLimitIntervalSec=0');
  t.has(unit.settings.supervisor, { stop: { kill: 'none' }, restart: { limit: 5 } });
  t.same(
    unit.imported.ignored.map(({ from }) => from),
    ['MemoryMax=512MB', 'StartLimitIntervalSec'],
  );
  t.equal(
    read(t, 'a.service', '[Unit]\nStartLimitIntervalSec=0\n[Service]').settings.supervisor.restart.limit,
    undefined,
  );
  t.equal(read(t, 'p.yml', 'apps: [{ script: a.js, kill_timeout: 0 }]').settings.supervisor.stop.grace, '1600ms');
});

t.test('a file that cannot be used names the place, the cause and the fix', async (t) => {
  const manifest = config('deployment.yaml');
  for (const [name, text, service, message] of [
    ['d.yaml', manifest, undefined, 'has several to choose from: api/app, api/proxy. Name one'],
    ['d.yaml', manifest, 'api/apq', 'Did you mean "api/app"?'],
    [
      'd.yaml',
      manifest.replace('45', '{{ .Values.grace }}'),
      'app',
      'd.yaml:15: terminationGracePeriodSeconds: {{ .Values.grace }} is an unresolved template',
    ],
    [
      'd.yaml',
      manifest.replace('limits: { memory: 512M }', '{{- toYaml .Values.resources | nindent 12 }}'),
      'app',
      'd.yaml:29: {{- toYaml .Values.resources | nindent 12 }} is an unresolved',
    ],
    ['d.yaml', manifest.replace('512M', '512m'), 'app', '"512m" is 0.512 bytes'],
    ['d.yaml', manifest.replace('512M', '512MB'), 'app', 'Kubernetes has no K and no MB'],
    [
      'd.yaml',
      manifest.replace('45', '99999999'),
      'app',
      'd.yaml:15: supervisor.stop.grace: "99999999s" is over the limit',
    ],
    [
      'c.yml',
      config('compose.yaml').replace(':-1m30s', ''),
      'api',
      /stop_grace_period: \$\{API_GRACE\} is an unresolved/,
    ],
    [
      's.conf',
      '[program:a]\nstopwaitsecs=%(ENV_NO_SUCH)s',
      undefined,
      's.conf:2: stopwaitsecs: %(ENV_NO_SUCH)s is an unresolved',
    ],
    [
      'p.json',
      '{"script": "a.js", "kill_timeout": "5s"}',
      undefined,
      'kill_timeout: "5s" does not fit. Write a whole number of milliseconds',
    ],
    ['p.json', '{"script": process.exit(1)}', undefined, 'p.json:1: is not plain data'],
    ['ecosystem.config.js', 'process.exit(1)', undefined, 'a config file is never executed'],
    ['notes.yaml', 'a: 1', undefined, 'describes no container, service, program or app'],
  ]) {
    t.throws(() => read(t, name, text, { service }), { message }, String(message));
  }
});

t.test('a hook runs only if the experiment asks for that', async (t) => {
  for (const runHooks of [false, true]) {
    const settings = {
      ...experiment({ file: '../a.service', runHooks }),
      worker: { fixture: {} },
      faults: [{ do: 'stop', when: { answered: 1 } }],
    };
    const dir = project(t, settings, { 'a.service': '[Service]\nExecStop=touch ran' });
    await exitdrill(dir, ['run']);
    t.equal(existsSync(join(dir, 'experiments/ran')), runHooks);
  }
});

t.test('a pull request that shortens the grace fails the nightly job, and the old run still opens', async (t) => {
  const settings = {
    ...experiment({ file: '../d.yaml', service: 'app' }),
    worker: { fixture: { work: '9s' } },
    faults: [{ do: 'stop', when: { inFlight: 1 } }],
  };
  const dir = project(t, settings, { 'd.yaml': config('deployment.yaml') });
  await exitdrill(dir, ['accept', '--sim']);
  writeFileSync(join(dir, 'd.yaml'), config('deployment.yaml').replace('45', '6'));
  const { exitCode, stdout } = await exitdrill(dir, ['run', '--sim']);
  t.equal(exitCode, 1);
  t.match(
    unwrapped(stdout),
    /taken terminationGracePeriodSeconds 6 → stop.grace: 6s.*worse dropped 0 → 1.*supervisor.stop.grace was 45s, is now 6s/,
  );
  writeFileSync(join(dir, 'd.yaml'), 'gone');
  t.match((await exitdrillJson(dir, ['report'])).run, { verdict: 'fail', imported: { service: 'api/app' } });
});
