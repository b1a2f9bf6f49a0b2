import t from 'tap';
import { deployment, ignoredBy, importing } from '../support/platforms.js';

const compose = (service, more = {}) => ({ 'compose.yaml': `services:\n  web: ${service}`, ...more });
const unit = (...lines) => ({ 'a.service': ['[Service]', ...lines].join('\n') });
const pm2 = (...apps) => ({ 'p.json': JSON.stringify({ apps }) });
const hook = (...command) => deployment({ lifecycle: { preStop: { exec: { command } } } });
const configMap = (text) => deployment({}, {}, `---\napiVersion: v1\nkind: ConfigMap\ndata:\n  file: |\n    ${text}`);
const anchors = Array.from({ length: 60 }, (_, index) => `  s${index}: { <<: *base }\n`).join('');
const GRACE = (grace) => ({ stop: { grace } });

/** What the case is, its files, the supervisor's settings, and what must be listed as ignored. */
const CASES = [
  ['a ConfigMap that holds INI', configMap('[program:web]'), { profile: 'kubernetes' }],
  ['a ConfigMap that holds a template', configMap('{{ range .Items }}'), { profile: 'kubernetes' }],
  ['sleep with a unit', hook('sleep', '1m'), { stop: { preStop: '1m' } }],
  ['sleep in a block of text', hook('/bin/sh', '-c', 'sleep 10\n'), { stop: { preStop: '10s' } }],
  ['a limit of 0', deployment({ resources: { limits: { memory: '0' } } }), { memory: undefined }, /0 is no limit/],
  [
    'restartPolicyRules',
    deployment({
      restartPolicy: 'Never',
      restartPolicyRules: [{ action: 'Restart', exitCodes: { operator: 'In', values: [42] } }],
    }),
    { restart: { when: 'never', alwaysOn: ['42'] } },
  ],
  [
    'a probe of a management port',
    deployment({
      ports: [{ containerPort: 8080 }, { containerPort: 9090 }],
      livenessProbe: { httpGet: { path: '/alive', port: 9090 } },
    }),
    { liveness: undefined },
    /livenessProbe \(not imitated, since it goes to port 9090, and the load to 8080/,
  ],
  [
    'a probe of a named port, over HTTPS',
    deployment({
      ports: [
        { name: 'metrics', containerPort: 9090 },
        { name: 'api', containerPort: 8443 },
      ],
      livenessProbe: { httpGet: { path: '/alive', port: 'api', scheme: 'HTTPS' } },
    }),
    { liveness: { http: '/alive', begins: 'started' } },
    /scheme HTTPS/,
  ],
  [
    'ports that are not HTTP',
    deployment({
      ports: [
        { containerPort: 53, protocol: 'UDP' },
        { name: 'grpc', containerPort: 50_051 },
      ],
      livenessProbe: { httpGet: { path: '/alive', port: 8080 } },
    }),
    { liveness: { http: '/alive' } },
  ],
  [
    'nested keys',
    deployment({ resources: { limits: { cpu: 1, memory: '1Gi' } } }),
    { memory: { source: 'pss' } },
    /resources.limits.cpu.*\(not read\)/,
  ],

  [
    'nested anchors',
    { 'compose.yaml': `x-a: &a { restart: always }\nx-b: &base { <<: *a }\nservices:\n${anchors}  web: { <<: *base }` },
    { restart: { when: 'always' } },
  ],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Compose's own syntax
  ['nested defaults', compose('{ stop_grace_period: "${NO_A:-${NO_B:-20s}}" }'), GRACE('20s')],
  [
    'INI in a config',
    compose('{ stop_grace_period: 40s }\nconfigs:\n  a:\n    content: |\n      [program:web]'),
    GRACE('40s'),
  ],
  [
    'an override file',
    compose('{ stop_grace_period: 60s, restart: always, stop_signal: SIGINT }', {
      'compose.override.yaml': 'services:\n  web:\n    stop_grace_period: !override 2s\n    restart: !reset null',
    }),
    { stop: { grace: '2s', signal: 'SIGINT' }, restart: { when: 'never' } },
  ],
  [
    'extends',
    compose('{ extends: { file: base.yaml, service: a }, restart: always }', {
      'base.yaml': 'services: { a: { extends: b, restart: "no" }, b: { stop_grace_period: 7s } }',
    }),
    { ...GRACE('7s'), restart: { when: 'always' } },
  ],
  [
    'build',
    compose('{ build: . }', { Dockerfile: 'FROM scratch\nSTOPSIGNAL SIGQUIT' }),
    { stop: { signal: 'SIGQUIT' } },
  ],
  [
    'a variable of .env that uses another',
    compose('{ stop_grace_period: $A_GRACE }', { '.env': 'B=40s\nA_GRACE=$B' }),
    GRACE('40s'),
  ],
  [
    'COMPOSE_FILE',
    compose('{ image: a }', {
      '.env': 'COMPOSE_FILE=compose.yaml:prod.yaml',
      'prod.yaml': 'services: { web: { stop_grace_period: 50s } }',
      'compose.override.yaml': 'services: { web: { stop_grace_period: 1s } }',
    }),
    GRACE('50s'),
  ],
  [
    'an included file, with variables of its own',
    {
      'compose.yaml': 'include: [{ path: a.yaml, env_file: a.env }]',
      'a.yaml': 'services: { web: { stop_grace_period: $A_GRACE } }',
      'a.env': 'A_GRACE=50s',
    },
    GRACE('50s'),
  ],
  ['only the name of an image', compose('{ image: nginx }'), {}, /image nginx \(its own STOPSIGNAL may differ/],
  ['oom_kill_disable', compose('{ oom_kill_disable: true }'), {}, /oom_kill_disable \(can change restarts/],
  [
    'an ENV of a stage that the last does not build on',
    { Dockerfile: 'FROM a AS base\nENV S=INT\nFROM b\nENV S=QUIT\nFROM base\nSTOPSIGNAL $S' },
    { stop: { signal: 'SIGINT' } },
  ],
  [
    'a STOPSIGNAL of an earlier stage, from an ARG',
    { Dockerfile: 'ARG S=INT\nFROM a AS base\nSTOPSIGNAL $S\nFROM b AS other\nSTOPSIGNAL 3\nFROM base' },
    { stop: { signal: 'SIGINT' } },
  ],

  [
    'wider drop-ins',
    {
      'shop-web.service': '[Service]\nTimeoutStopSec=9',
      'service.d': { 'b.conf': '[Service]\nRestart=always' },
      'shop-.service.d': { 'a.conf': '[Service]\nTimeoutStopSec=3' },
    },
    { ...GRACE('3s'), restart: { when: 'always' } },
  ],
  [
    'values that systemd skips',
    unit('KillSignal=sigint', 'Restart=always', 'Restart='),
    { stop: { signal: 'SIGTERM' }, restart: { when: 'always' } },
    /KillSignal=sigint \(not valid/,
  ],
  [
    'values that systemd takes',
    unit('TimeoutStopSec=.5min', 'KillSignal=SIGRTMIN+3'),
    GRACE('30s'),
    /SIGRTMIN\+3 \(valid, but/,
  ],
  ['a restart that never comes', unit('Restart=always', 'RestartSec=infinity'), { restart: { when: 'never' } }],
  ['RestartKillSignal', unit('RestartKillSignal=SIGQUIT'), {}, /RestartKillSignal \(can change restarts/],

  ['a FastCGI program', { 's.conf': '[fcgi-program:web]\nstopwaitsecs=60\n[program:cron]\ncommand=a' }, GRACE('1m')],
  [
    'an included program',
    { 's.conf': '[include]\nfiles = conf.d/*.conf', 'conf.d': { 'a.conf': '[program:web]\nstopwaitsecs=4' } },
    GRACE('4s'),
  ],

  [
    'camelCase',
    pm2({
      name: 'web',
      script: 'a.js',
      killTimeout: 30_000,
      maxRestarts: 3,
      restartDelay: 4000,
      cron_restart: '* * * * *',
    }),
    { ...GRACE('30s'), restart: { limit: 2, delay: '4s' } },
    /cron_restart \(can change restarts/,
  ],
  [
    'cmd for script',
    pm2({ name: 'web', cmd: 'a.js', kill_timeout: 30_000 }, { name: 'mail', script: 'b.js' }),
    GRACE('30s'),
  ],
  ['an empty list', pm2({ name: 'web', script: 'a.js', stop_exit_codes: [] }), { restart: { neverOn: undefined } }],
  [
    'restarts without end',
    pm2({ name: 'web', script: 'a.js', max_restarts: 999_999 }),
    { restart: { limit: 999_998 } },
  ],
];

for (const [what, files, supervisor, ignored] of CASES)
  t.test(what, async (t) => {
    const isNamed = /^(compose|s\.conf|p\.json)/.test(Object.keys(files)[0]);
    const experiment = importing(t, files, { service: isNamed ? 'web' : undefined });
    t.has(experiment.settings.supervisor, supervisor);
    if (ignored) t.match(ignoredBy(experiment), ignored);
  });

t.test("the form of a Dockerfile's CMD and ENTRYPOINT decides whether a shell stays", async (t) => {
  for (const [text, staysUnderShell, pid1] of [
    ['FROM node:20\nCMD node server.js', true],
    ["FROM node:20\nCMD ['node', 'server.js']", true],
    ['FROM node:20\nCMD ["sh", "-c", "migrate && node server.js"]', true],
    ['FROM node:20\nENTRYPOINT node server.js\nCMD ["x"]', true],
    ['FROM node:20\nENTRYPOINT ["tini", "--"]\nCMD node server.js', true, false],
    ['FROM node:20\nCMD ["node", \\\n  "server.js"]', false],
    ['FROM node:20\nCMD migrate && exec node server.js', false],
    ['FROM node:20\nCMD cd app && NODE_ENV=production exec node server.js 2>&1', false],
    ['FROM node:20\nCMD exec node server.js | tee log', true],
    ['FROM node:20\nCMD if true; then exec node a.js; else exec node b.js; fi', false],
    ['FROM node:20\nENTRYPOINT ["dumb-init", "--rewrite", "15:3", "--"]\nCMD node server.js', true, false],
    ['FROM node:20-alpine\nCMD node server.js', false],
  ]) {
    const { worker } = importing(t, { Dockerfile: text }).settings;
    t.same([worker.command[0] === '/bin/sh', worker.pid1], [staysUnderShell, pid1], text);
  }
});

t.test('files that refer to nothing, or to themselves, are refused', async (t) => {
  for (const [files, message] of [
    [compose('{ extends: web }'), /compose.yaml:2.*leads back to this service/],
    [compose('{ extends: db }'), /has no service "db"/],
    [compose('{ build: { target: prod } }', { Dockerfile: 'FROM a AS production' }), /has no stage "prod"/],
    [{ 'docker-compose.yml': 'web: { image: a, command: serve }' }, /describes no container/],
    [{ 's.conf': '[include]\nfiles = conf.d/*.conf' }, /s.conf:2.*matches no file/],
  ])
    t.throws(() => importing(t, files), message);
});
