import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execaSync } from 'execa';
import t from 'tap';
import { project, server, spawnExitdrill } from '../support/cli.js';
import { experimentOf, playAndJudge } from '../support/experiment.js';
import { traced } from '../support/leftovers.js';
import { needs } from '../support/programs.js';
import { logOf, ORDER, runShop, STORE, shop } from '../support/shop.js';

const POSTGRES = needs('pg_createcluster');
const REDIS = needs('redis-server');

const withService = (db, worker = shop()) => ({ services: { db }, worker, load: { burst: 1 } });
const planOf = (db) => experimentOf(withService(db)).plan.services[0];

/** Two writes before each fault, which the worker confirms once `store` has stored them. */
const writing = (db, store, list, faults) => ({
  services: { db },
  worker: { command: [process.execPath, server('runs-command.mjs'), store] },
  load: faults.map((_, index) => ({ burst: 2, path: '/{id}', start: index === 0 ? 'ready' : 'restarted' })),
  faults: faults.map((fault, index) => ({ do: fault, service: 'db', when: { answered: 2 * index + 2 } })),
  audit: { command: list, within: '10ms' },
});
const inRedis = (db, faults) =>
  writing(db, 'redis-cli -u {db.url} rpush ids "$ID"', 'redis-cli -u {db.url} lrange ids 0 -1', faults);
const exitsOf = ({ history }) => history.services.get('db').generations.map(({ exit }) => exit?.signal ?? exit?.code);

t.test('what is wrong with a preset is named, with its place', async (t) => {
  t.throws(() => planOf({ preset: 'mysql' }), /services\.db\.preset: "mysql" is unknown\..*postgres, redis/);
  t.throws(() => planOf({ command: 'x', args: ['-v'] }), /services\.db\.args: is only for a preset's own program/);
  t.throws(
    () => experimentOf(withService({ preset: 'redis' }, shop({ URL: '{bd.url}' }))),
    /worker\.env\.URL: has \{bd\.url\}, but there is no service "bd"/,
  );
  const dir = project(t, withService({ preset: 'redis', env: { PATH: '/nowhere' } }));
  const { all } = await spawnExitdrill(dir, ['run', 'x']);
  t.match(all, /services\.db\.preset: redis-server is not installed\.\s+Install\s+the\s+package\s+redis-server/);
});

t.test('a key beside a preset overrides that key, and no other', async (t) => {
  const postgres = (keys) => planOf({ preset: 'postgres', ...keys });
  t.match(postgres({ stop: { grace: '1s' } }).policy.stop, { signal: 'SIGINT', graceMs: 1000 });
  t.match(postgres({ stop: { signal: 'SIGQUIT' } }).policy.stop, { signal: 'SIGQUIT', graceMs: 10_000 });
  t.match(postgres({ ready: { timeout: '1s' } }).ready, { log: 'ready to accept connections', timeoutMs: 1000 });
  const run = await runShop({
    services: { db: { preset: 'postgres', ...STORE }, store: STORE },
    prepare: {
      command:
        'test "{db.url} {store.url}" = "postgresql://postgres@127.0.0.1:$DB_PORT/postgres http://127.0.0.1:$STORE_PORT"',
    },
  });
  t.match([run.verdict, logOf(run, 'db')], ['pass', [/store is up/]]);
});

t.test(
  'PostgreSQL keeps its data through a restart and a kill, and the next run has none of it',
  POSTGRES,
  async (t) => {
    const db = {
      preset: 'postgres',
      env: { POSTGRES_USER: 'the shop', POSTGRES_DB: 'my "db"', PATH: '/usr/bin:/bin' },
      args: ['-c', 'max_connections=17', '-c', 'listen_addresses=localhost'],
    };
    const settings = (faults) => ({
      ...writing(db, `psql -X {db.url} -c "insert into ids values ('$ID')"`, "psql -X {db.url} -c 'table ids'", faults),
      prepare: {
        command: `PGPASSWORD=unheard-of psql -XAt {db.url} -c "create table ids (id text)" -c "select user, current_database(),
        current_setting('max_connections'), current_setting('listen_addresses')"`,
      },
    });
    const first = await playAndJudge(settings(['replace', 'kill']), 'real');
    t.match(first, { verdict: 'pass', metrics: { writesKept: 4 } });
    t.same(exitsOf(first), [0, 'SIGKILL', undefined]);
    t.match(logOf(first, 'db').join('\n'), /received fast shutdown request.*automatic recovery in progress/s);
    t.ok(logOf(first, undefined).includes(`the shop|my "db"|17|127.0.0.1`));

    const second = await playAndJudge(settings(['kill']), 'real');
    t.match(second, { verdict: 'pass', metrics: { writesKept: 2 } });
    const madeAt = (run) =>
      logOf(run, 'db')
        .join('\n')
        .match(/was shut down at .*/)[0];
    t.equal(madeAt(second), madeAt(first), 'initdb has run once');
  },
);

t.test('Redis keeps its data through a restart and a kill, unless its own options say otherwise', REDIS, async (t) => {
  const kept = await playAndJudge(
    inRedis({ preset: 'redis', args: ['--requirepass', 'p@ss (word)'] }, ['replace', 'kill']),
    'real',
  );
  t.match(kept, { verdict: 'pass', metrics: { writesKept: 4 } });
  t.same(exitsOf(kept), [0, 'SIGKILL', undefined]);
  const stock = await playAndJudge(
    inRedis({ preset: 'redis', args: ['--appendonly', 'no'] }, ['replace', 'kill']),
    'real',
  );
  t.match(stock.metrics, { writesKept: 2, writesLost: 2 });
});

/** Notes PostgreSQL's pid and its System V segment, in a file that appears whole. */
const NOTE_LOCK = "sed -n '1p;7s/.* //p' {dir}/.exitdrill-service-db/data/postmaster.pid > new && mv new ../lock";

for (const [ending, settings] of Object.entries({
  'a kill that leaves it down': {
    services: { db: { preset: 'postgres', restart: { when: 'never' } } },
    prepare: { command: NOTE_LOCK },
    faults: [{ do: 'kill', service: 'db', when: { answered: 1 } }],
  },
  'SIGKILL of exitdrill': { services: { db: { preset: 'postgres' } }, prepare: { command: `${NOTE_LOCK}; sleep 60` } },
}))
  t.test(`PostgreSQL leaves nothing after ${ending}, below a folder that is private`, POSTGRES, async (t) => {
    const dir = project(t, { worker: shop(), load: { burst: 1, ...ORDER }, ...settings });
    const { env, leftovers } = traced(dir);
    chmodSync(env.TMPDIR, 0o700);
    const lock = join(dir, 'lock');
    const watcher = watch(dir);
    t.teardown(() => watcher.close());
    const running = spawnExitdrill(dir, ['run', 'x'], { env });
    if (settings.faults) t.match((await running).all, 'The service db died of SIGKILL');
    else {
      while (!existsSync(lock) && running.exitCode === null) await Promise.race([once(watcher, 'change'), running]);
      running.kill('SIGKILL');
    }
    t.same(await leftovers(), []);
    const [pid, segment] = readFileSync(lock, 'utf8').trim().split('\n');
    t.match(segment, /^\d+$/);
    t.notOk(existsSync(`/proc/${pid}`));
    t.notMatch(readFileSync('/proc/sysvipc/shm', 'utf8'), new RegExp(`^\\s*\\S+\\s+${segment}\\s`, 'm'));
  });

t.test('PostgreSQL leaves nothing after a kill in the middle of initdb', POSTGRES, async (t) => {
  const dir = project(t, withService({ preset: 'postgres' }));
  const { env, leftovers } = traced(dir);
  const running = spawnExitdrill(dir, ['run', 'x'], { env });
  /** The files in /dev/shm that initdb's PostgreSQL has mapped. There is no event for that. */
  const mapped = () => {
    try {
      const cluster = join(env.TMPDIR, readdirSync(env.TMPDIR)[0], '.exitdrill-service-db/new');
      const pid = -Number.parseInt(readFileSync(join(cluster, 'postmaster.pid'), 'utf8'), 10);
      // Without CAP_SYS_PTRACE, as in a container, even root cannot read another user's maps.
      const { uid, gid } = statSync(cluster);
      return execaSync('cat', [`/proc/${pid}/maps`], { uid, gid, cwd: '/' }).stdout.match(/\/dev\/shm\/\S+/g) ?? [];
    } catch {
      return [];
    }
  };
  let files = [];
  for (; files.length < 2 && running.exitCode === null; files = mapped()) await sleep(5);
  running.kill('SIGKILL');
  t.same(await leftovers(), []);
  t.same(files.map(existsSync), [false, false]);
});
