// Plants made-up secrets by every route, and searches every byte that is printed or written.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import t from 'tap';
import { seededRandom } from '#harness/core/primitives/random';
import { exitdrill, server } from '../support/cli.js';

const SEEDS = process.env.SOAK ? Array.from({ length: 20 }, (_, index) => index + 1) : [1];
const TALKATIVE = [process.execPath, server('talkative.mjs')];
const ODD = [...'!"#$%&\'()*+,/:;<=>?@[\\]^`|~ '];

/** Each secret has a core of letters and digits, which no escaping changes. */
class Plot {
  constructor(t, seed) {
    this.t = t;
    this.random = seededRandom(seed);
    this.dir = t.testdir();
    this.cores = new Map();
    this.printed = [];
    this.inputs = new Set();
  }

  pick(choices) {
    return choices[Math.floor(this.random() * choices.length)];
  }

  /** Of 6 to 22 characters. */
  plain(route) {
    const letters = Array.from({ length: this.pick([4, 4, 8, 20]) }, () => this.pick('ghjkmnpqrstvwxyzGHJKMNPQ'));
    const core = `Z${this.pick('23456789')}${letters.join('')}`;
    this.cores.set(core, route);
    return core;
  }

  odd(route) {
    return `${this.plain(route)}${this.pick(ODD)}${this.pick(ODD)}${this.plain(route)}`;
  }

  write(name, content) {
    mkdirSync(join(this.dir, name, '..'), { recursive: true });
    writeFileSync(join(this.dir, name), typeof content === 'string' ? content : JSON.stringify(content));
    this.inputs.add(name);
  }

  /** The exit code shows that the command got as far as it was meant to. */
  async run(args, exitCodes, env = {}) {
    const result = await exitdrill(this.dir, args, { env: { ...this.env, ...env } });
    this.printed.push([args[0], result.all]);
    this.t.ok([exitCodes].flat().includes(result.exitCode), `${args[0]} ends as meant`, { output: result.all });
    return result;
  }

  async report() {
    await this.run(['report', '--junit', 'out/junit.xml', '--markdown', 'out/summary.md'], [0, 1, 2, 3]);
    await this.run(['report', '--json'], [0, 1, 2, 3], { GITHUB_ACTIONS: 'true' });
  }

  written() {
    return readdirSync(this.dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(this.dir, join(entry.parentPath, entry.name)))
      .filter((name) => !this.inputs.has(name))
      .map((name) => [name, readFileSync(join(this.dir, name), 'latin1')]);
  }

  leaks() {
    const unpacked = (text) =>
      (text.match(/[\w+/-]{8,}/g) ?? []).flatMap((run) => [
        ...[0, 1, 2, 3].map((offset) => Buffer.from(run.slice(offset), 'base64').toString('latin1')),
        Buffer.from(run, 'hex').toString('latin1'),
      ]);
    return [...this.printed, ...this.written()].flatMap(([where, text]) => {
      // A terminal's line may break inside a word.
      const all = [text, text.replace(/\s+/g, ''), ...unpacked(text)].join('\n');
      return [...this.cores].flatMap(([core, route]) => (all.includes(core) ? `${route} in ${where}` : []));
    });
  }
}

const forEachSeed = (name, body) => {
  for (const seed of SEEDS)
    t.test(`${name}, seed ${seed}`, async (t) => {
      const plot = new Plot(t, seed);
      await body(t, plot);
      t.same(plot.leaks(), []);
    });
};

t.test('the search finds a secret that is plain, wrapped or packed', async (t) => {
  const plot = new Plot(t, 1);
  const [a, b, c] = ['a', 'b', 'c'].map((route) => plot.plain(route));
  plot.printed.push(['x', `${a} ${b.slice(0, 3)}\n  ${b.slice(3)}`]);
  writeFileSync(join(plot.dir, 'page.html'), `data:;base64,${btoa(`{"${c}"}`)}`);
  t.same(plot.leaks(), ['a in x', 'b in x', 'c in page.html']);
});

forEachSeed('a real run', async (t, plot) => {
  const encoded = (route) => encodeURIComponent(plot.odd(route));
  plot.env = {
    DATABASE_URL: `postgres://app:${encoded('inherited URL')}@localhost/shop`,
    API_TOKEN: plot.odd('inherited token'),
    APP_DECLARED: plot.odd('fromEnv'),
    GIVEN_OUT: plot.plain('login cookie'),
    APP_REFERRED: plot.plain('reference'),
  };
  plot.write('experiments/x.yaml', {
    prepare: { command: `echo --db-password ${plot.plain('shell command')} && echo "$API_TOKEN"` },
    worker: {
      command: [...TALKATIVE, '--password', plot.odd('option'), `--api-key=${plot.odd('option=')}`, plot.env.API_TOKEN],
      env: { DB_PASS: plot.odd('DB_PASS'), DB_PWD: plot.odd('DB_PWD'), APP_X: { fromEnv: 'APP_DECLARED' } },
      ready: { http: `/up?token=${encoded('readiness')}`, headers: { 'X-Token': plot.odd('probe header') } },
    },
    supervisor: { liveness: { http: `/live?key=${plot.plain('liveness')}`, interval: '50ms', timeout: '9s' } },
    login: { method: 'POST', path: '/login', json: { password: plot.odd('login') } },
    load: {
      burst: 3,
      method: 'POST',
      headers: {
        Authorization: `Basic ${btoa(`me:${plot.odd('Basic')}`)}`,
        'X-Api-Key': plot.odd('header'),
        'X-Tenant': 'shop/{fromEnv:APP_REFERRED}',
        Cookie: `theme=dark; sid=${plot.plain('cookie')}`,
      },
      mix: {
        json: { path: '/refuse', json: { user: { password: plot.odd('json') } } },
        form: { path: `/?api_key=${encoded('query')}`, body: `user=me&password=${encoded('form')}` },
        text: { body: JSON.stringify({ clientSecret: plot.odd('body') }) },
      },
    },
  });
  const set = ['--set', `worker.env.APP_SECRET=${plot.plain('--set')}`];
  await plot.run(['run', 'x', ...set, '--junit', 'out/run.xml', '--markdown', 'out/run.md'], [0, 1, 3]);
  const [, log] = plot.written().find(([name]) => name.endsWith('worker.log'));
  t.match(log, /got \*\*\* here.*"cookie":"theme=dark; sid=\*\*\*/s, 'the worker did tell');
  const refused = `worker.ready={ http: "/refuse?token=${plot.plain('failed probe')}", timeout: 1s }`;
  const { all } = await plot.run(['run', 'x', '--json', '--set', refused, '--set', 'supervisor.liveness='], [1, 3]);
  t.match(all, /never-ready/);
  await plot.report();
  await plot.run(
    [
      'diff',
      ...readdirSync(join(plot.dir, 'results/runs'))
        .slice(0, 2)
        .map((name) => `results/runs/${name}`),
    ],
    [0, 1],
  );
});

forEachSeed('check, through npm and with --save', async (t, plot) => {
  const start = `node ${TALKATIVE[1]} --admin-password ${plot.plain('package.json')}`;
  plot.write('package.json', { scripts: { start } });
  plot.env = {
    npm_config_cache: join(plot.dir, 'cache'),
    npm_config_logs_max: '0',
    npm_config_update_notifier: 'false',
  };
  const secrets = {
    PASSWORD: plot.odd('check option'),
    API_KEY: plot.odd('check option='),
    TOKEN: plot.plain('liveness'),
  };
  const { all } = await plot.run(
    [
      ...['check', '--only', 'liveness', '--liveness', `/live?token=${secrets.TOKEN}`, '--save', 'saved'],
      ...['--', 'npm', 'start', '--', '--password', secrets.PASSWORD, `--api-key=${secrets.API_KEY}`],
    ],
    [0, 1, 3],
  );
  t.match(all, 'npm start -- --password *** --api-key=***');
  await plot.report();
  t.match(
    (await plot.run(['run', 'saved/liveness.yaml'], 2)).all,
    /PASSWORD is not set.*API_KEY is not.*TOKEN is not/s,
  );
  await plot.run(['run', 'saved/control.yaml'], [0, 3], secrets);
});

forEachSeed('sweep, accept, hunt and playground', async (t, plot) => {
  plot.env = { API_TOKEN: plot.plain('inherited token in a path') };
  plot.write('experiments/x.yaml', {
    description: `Was tried on postgres://me:${plot.plain('description')}@db/shop.`,
    worker: { fixture: { work: '300ms' }, env: { DB_PASS: plot.odd('DB_PASS') } },
    faults: [{ do: 'deploy', when: { at: '500ms' }, to: { env: { DB_PASS: plot.odd('fault') } } }],
    supervisor: { stop: { grace: '100ms' } },
    load: { rate: '20/s', duration: '1s', path: `/hook/${plot.env.API_TOKEN}?key=${plot.plain('query')}` },
    expect: { dropped: { min: 1 } },
  });
  const vary = (key, before = '') => ['--vary', `${key}=${before}${plot.plain(key)},${before}${plot.plain(key)}`];
  const varied = [...vary('worker.env.DB_PWD'), ...vary('load.headers.Authorization', 'Bearer ')];
  await plot.run(['sweep', 'x', '--sim', ...varied], 0);
  await plot.run(['sweep', 'x', '--sim', '--json', ...vary('load.path', '/?token=')], 0);
  await plot.report();
  await plot.run(['playground', 'x', '--out', 'out/page.html', ...varied], 0);
  await plot.run(['accept', 'x', '--sim'], 0);
  await plot.run(['run', 'x', '--sim', '--require-baseline'], 0);
  await plot.run(['report', '--strict'], 0, { API_TOKEN: undefined });
  const set = ['--set', `load.headers.X-Token=${plot.plain('hunt --set')}`];
  await plot.run(['hunt', 'x', '--sim', '--budget', '20s', '--goal', 'dropped=0', '--save', 'found/x.yaml', ...set], 1);
  await plot.run(['run', 'found/x.yaml', '--sim'], 1);
  await plot.run(['list'], 0);
  t.match(readFileSync(join(plot.dir, 'found/x.yaml'), 'utf8'), /export X_TOKEN and DB_PASS.*\{fromEnv:DB_PASS\w*\}/s);
  await plot.report();
});

forEachSeed("a platform's file", async (t, plot) => {
  plot.write('.env', `GRACE: 3s\nDB_PASS='${plot.plain('.env')}'\nWORD=${plot.plain('.env, any name')}\n`);
  const web = {
    command: `node server.js $WORD $DB_PASS --token ${plot.plain('Compose command')}`,
    stop_grace_period: '$GRACE',
    pre_stop: [{ command: 'echo $WORD $DB_PASS' }],
  };
  plot.write('compose.yaml', { services: { web } });
  plot.write('experiments/x.yaml', {
    worker: { command: TALKATIVE },
    supervisor: { from: { file: '../compose.yaml', runHooks: true } },
    load: { burst: 1 },
    faults: [{ do: 'stop', when: { answered: 1 } }],
  });
  t.match((await plot.run(['validate'], 0)).all, /3s.*\$\{WORD\}|\$\{WORD\}.*3s/s);
  await plot.run(['validate', '--json'], 0);
  await plot.run(['run', 'x'], [0, 3]);
  await plot.report();
});

forEachSeed('bad input', async (_, plot) => {
  const worker = 'worker: { fixture: {} }\n';
  plot.env = { API_TOKEN: plot.plain('inherited') };
  const files = {
    header: `${worker}load: { burst: 1, headers: { X-Api-Key: ${JSON.stringify(`${plot.odd('header')}ğ`)} } }`,
    headers: `${worker}load: { burst: 1, headers: "Authorization: Bearer ${plot.plain('headers as text')}" }`,
    path: `${worker}load: { burst: 1, path: "http://me:${plot.plain('path')}@host/${plot.env.API_TOKEN}" }`,
    env: `worker: { fixture: {}, env: DB_PASS=${plot.plain('env as text')} }\nload: { burst: 1 }`,
    alias: `worker:\n  env:\n    DB_PASS: *${plot.plain('alias')}\n`,
    block: `worker:\n  env:\n    DB_PASS: |${plot.plain('block')}\n`,
    program: `worker: { command: ["server --password ${plot.plain('one word')}"] }\nload: { burst: 1 }`,
    good: `${worker}load: { burst: 1 }`,
  };
  for (const [name, text] of Object.entries(files)) plot.write(`experiments/${name}.yaml`, text);
  await plot.run(['run', '--junit', 'out/run.xml'], 2);
  await plot.run(['validate', '--json'], 2);
  await plot.run(['list'], [0, 2]);
  await plot.report();
  for (const args of [
    ['run', 'good', '--set', `load.headers.X-Token=@${plot.plain('--set')}`],
    ['run', 'good', '--set', `worker.command[3]=${plot.plain('word of a command')}`],
    ['sweep', 'good', '--vary', `load.headers.Cookie=${plot.plain('--vary')},${plot.plain('--vary')}ğ`],
    ['check', `--password=${plot.plain('unknown option')}`, '--json'],
    ['check', '--header', `X-Token: ${plot.plain('--header')}ğ`, '--', 'node'],
    ['check', '--liveness', `health?token=${plot.plain('--liveness')}`, '--', 'node'],
  ])
    await plot.run(args, 2);
});
