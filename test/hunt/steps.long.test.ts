import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exitdrill, exitdrillJson, ROOT, runDirs, server, unwrapped } from '../support/cli.js';
import { traced } from '../support/leftovers.js';
import { needs } from '../support/programs.js';

const REDIS = { ...needs('redis-server'), timeout: 200_000 };
const BALANCED = { invariants: { balanced: { http: '/balanced', within: '100ms' } } };
const ENTRIES = {
  audit: { command: ['redis-cli', '-p', '{db.port}', 'lrange', 'entries', '0', '-1'], within: '300ms' },
};

const entries = (t, env, settings) =>
  t.testdir({
    'x.yaml': JSON.stringify({
      services: { db: { preset: 'redis' } },
      worker: { command: [process.execPath, server('entries.mjs')], env: { REDIS_URL: '{db.url}', ...env } },
      load: { rate: '50/s', duration: '1s', method: 'PUT', path: '/{id}', timeout: '1500ms' },
      ...settings,
    }),
  });
const hunt = (dir, ...args) => exitdrillJson(dir, ['hunt', 'x.yaml', '--steps', '--budget', '150s', ...args]);
const cells = ({ steps }, wanted) =>
  steps.filter(({ outcome }) => outcome === wanted).map(({ fault, side, label }) => `${fault} ${side} ${label}`);

t.test('a kill between two commands is found amid pings and polls, and saved', REDIS, async (t) => {
  const dir = entries(t, { FORM: 'apart', NOISE: '1' }, BALANCED);
  const { env, leftovers } = traced(dir);
  const args = ['hunt', 'x.yaml', '--steps', '--faults', 'kill', '--save', 'found.yaml'];
  const { exitCode, document } = await exitdrillJson(dir, args, { env });
  t.same([exitCode, runDirs(dir).length, await leftovers()], [1, 1, []]);
  t.same(cells(document.hunt, 'failed'), ['kill after db: SADD debits', 'kill before db: SADD credits']);
  t.same(cells(document.hunt, 'held'), ['kill before db: SADD debits', 'kill after db: SADD credits']);
  t.match(document.hunt.steps[1], {
    route: 'PUT /{id}',
    failure: { moment: 'killed after `db: SADD debits` and before `db: SADD credits`', fix: /outbox/ },
  });

  await exitdrill(dir, ['report', '--out', 'page.html']);
  t.match(
    readFileSync(join(dir, 'page.html'), 'utf8'),
    /db: SADD debits<\/code><\/th><td class="held">held<\/td><td class="failed"/,
  );

  const again = await exitdrillJson(dir, ['run', 'found.yaml', '--repeat', process.env.SOAK ? '10' : '2']);
  t.same(new Set(again.document.runs.map(({ verdict }) => verdict)), new Set(['fail']));
  const { run: mended } = await exitdrillJson(dir, ['run', 'found.yaml', '--set', 'worker.env.FORM=script']);
  t.match([mended.verdict, mended.notices.join()], ['pass', /did not come, so the fault came at "db: EVAL debits"/]);
});

t.test("ioredis's resend after a cut stores an entry twice", REDIS, async (t) => {
  const { exitCode, document } = await hunt(entries(t, { FORM: 'push' }, ENTRIES), '--faults', 'db:cut');
  t.same([exitCode, cells(document.hunt, 'failed')], [1, ['cut after db: RPUSH entries']]);
  t.match(document.hunt.steps[1].failure, { finding: 'duplicate-effect', fix: /idempotency key/ });
});

t.test('the correct form holds at every step, with retries, and each shard has a part', REDIS, async (t) => {
  const dir = entries(t, {}, { ...BALANCED, ...ENTRIES });
  const shards = [];
  for (const shard of ['1/2', '2/2']) shards.push(await hunt(dir, '--shard', shard, '--set', 'load.retries=2'));
  t.same(
    shards.map(({ exitCode }) => exitCode),
    [0, 0],
  );
  t.same(
    shards.flatMap(({ document }) => cells(document.hunt, 'held')).sort(),
    ['cut', 'kill', 'stall'].flatMap((fault) => ['after', 'before'].map((side) => `${fault} ${side} db: EVAL debits`)),
  );
});

t.test('an exit on a cut and a hang are warnings, and fail where the experiment forbids them', REDIS, async (t) => {
  const fragile = await exitdrill(entries(t, { FORM: 'fragile' }, BALANCED), [
    'hunt',
    'x.yaml',
    '--steps',
    '--faults',
    'cut',
  ]);
  t.match(
    [fragile.exitCode, unwrapped(fragile.stdout)],
    [0, /db: EVAL debits exits exits .*warning exits-with-service/],
  );
  await t.test('forbidden', async (t) => {
    const expect = { findings: { absent: ['hangs-with-service'] } };
    const { exitCode, document } = await hunt(entries(t, { FORM: 'patient' }, { expect }), '--faults', 'stall');
    t.same([exitCode, cells(document.hunt, 'failed').length], [1, 2]);
  });
});

t.test('a worker with no step does not pass', REDIS, async (t) => {
  const dir = entries(t, {}, { worker: { command: [process.execPath, server('echo.mjs')] }, expect: { dropped: 0 } });
  const { exitCode, document } = await hunt(dir);
  t.match([exitCode, document.reason], [3, /no step was seen/]);
});

t.test(
  'the order service loses a job after its COMMIT',
  { ...needs('pg_createcluster'), timeout: 200_000 },
  async (t) => {
    const file = join(ROOT, 'experiments/orders/checkout-job-after-commit.yaml');
    const args = ['hunt', file, '--steps', '--faults', 'kill', '--set', 'expect=', '--budget', '150s'];
    const { document } = await exitdrillJson(t.testdir(), args);
    t.same(cells(document.hunt, 'failed'), ['kill after db: COMMIT', 'kill before jobs: LPUSH receipts']);
    t.same([cells(document.hunt, 'unclear'), document.hunt.stepsLeft], [[], []]);
  },
);
