import { join } from 'node:path';
import t from 'tap';
import { fixture } from '../support/check.js';
import { codes, project, ROOT, server } from '../support/cli.js';
import { needs } from '../support/programs.js';
import { exitdrill, skippedAsDisturbed } from '../support/recorded.js';

const needsDatabases = () => (needs('redis-server').skip ? needs('redis-server') : needs('psql'));
const POSTGRES = { preset: 'postgres', recovery: '2s' };
const REDIS = { preset: 'redis', recovery: '2s' };
const FORGETFUL = { ...REDIS, args: ['--appendonly', 'no', '--save', ''] };

/** Checks the experiment of that name, and gives the output on one line. */
async function drill(dir, name, only) {
  const { stdout, exitCode } = await exitdrill(dir, ['check', '--experiment', name, '--only', only]);
  const text = stdout.replace(/\s+/g, ' ');
  const found = [...text.matchAll(/ (?:error|warning) ([a-z-]+) in /g)].map(([, code]) => ({ code }));
  return { text, exitCode, found: codes({ findings: found }) };
}

const onPostgres = (file, ...args) => ({
  services: { db: POSTGRES },
  worker: { command: [...fixture(file), ...args], env: { DATABASE_URL: '{db.url}' } },
  load: { burst: 1 },
});

for (const [code, only, exitCode, row] of [
  ['needs-service-at-start', 'service-late', 0, /service-late-db PASS .*exited without db, recovered in \d/],
  ['exits-with-service', 'service-restart', 0, /service-restart-db PASS .*exited without db, recovered in \d/],
  ['hangs-with-service', 'service-stall', 0, /service-stall-db PASS .*timed out without db/],
  ['never-recovers', 'service-restart', 1, /service-restart-db FAIL .*not recovered after \d.*A new worker did not/],
])
  t.test(`${code}.mjs is found by ${only}, and not in its mended twin`, needsDatabases(), async (t) => {
    const file = `${code}.mjs`;
    const dir = t.testdir({
      'faulty.yaml': JSON.stringify(onPostgres(file)),
      'mended.yaml': JSON.stringify(onPostgres(file, 'mended')),
    });
    const [faulty, mended] = [await drill(dir, 'faulty.yaml', only), await drill(dir, 'mended.yaml', only)];
    if (skippedAsDisturbed(t, faulty.text + mended.text)) return;
    t.same([faulty.found, faulty.exitCode, mended.found, mended.exitCode], [[code], exitCode, [], 0]);
    t.match(faulty.text, row);
    t.match(mended.text, /(failed without db.*recovered in|waited for db to start, at work) \d/);
  });

const visits = (FAULT, db, more = {}) => ({
  services: { db },
  worker: { command: [process.execPath, server('visits.mjs')], env: { FAULT, REDIS_URL: '{db.url}' } },
  login: [{ method: 'POST', path: '/login' }],
  load: { burst: 1, method: 'POST', body: '{id}' },
  audit: { command: ['redis-cli', '-u', '{db.url}', 'lrange', 'visits', '0', '-1'], within: '200ms' },
  ...more,
});

const SEEDED = {
  prepare: { command: ['redis-cli', '-u', '{db.url}', 'set', 'seed', '1'] },
  invariants: { seeded: { command: ['redis-cli', '-u', '{db.url}', 'get', 'seed'], output: '1', within: '200ms' } },
};

const queries = (FAULT, redis = REDIS, items = 8) => ({
  kind: 'jobs',
  services: { redis, db: POSTGRES },
  worker: {
    command: [process.execPath, server('queries.mjs')],
    env: { FAULT, DATABASE_URL: '{db.url}' },
    ready: { log: 'ready' },
  },
  enqueue: { command: [process.execPath, join(ROOT, 'fixtures/bullmq/enqueue.mjs'), `${items}`], items },
  deadline: '6s',
  quiet: '200ms',
});

const ONLY_CUT = /Not tried: a restart of \w+: data seemed to go missing/;

const CASES = {
  'ioredis waits for a restart, and an unused service is named': [
    visits('defaults', REDIS, { services: { db: REDIS, spare: REDIS }, audit: undefined }),
    'service-restart',
    [0],
    /restart-db PASS .*waited for db, recovered in .*restart-spare PASS .*worked on without spare .*Not tried: a route that needs spare/,
  ],
  'a login that only a new worker accepts': [
    visits('gives-up', REDIS),
    'service-late',
    [1, 'never-recovers'],
    /The login still failed/,
  ],
  'writes that the service forgets': [visits('none', FORGETFUL), 'service-restart', [0], ONLY_CUT],
  'a session that the service forgets': [visits('needs-session', FORGETFUL), 'service-restart', [0], ONLY_CUT],
  'prepared data that a late service forgets': [visits('none', FORGETFUL, SEEDED), 'service-late', [0], ONLY_CUT],
  'writes that the worker drops beside a forgetful service': [
    visits('answers-early', FORGETFUL),
    'service-restart',
    [1, 'confirmed-write-lost'],
    /when the connection to the service db was cut/,
  ],
  'BullMQ comes through a late, restarted and frozen broker': [
    queries('none'),
    'service-late-redis,service-restart-redis,service-stall-redis',
    [0],
    /waited for redis to start, at work .*(8 done once, waited for redis, recovered in .*){2}/,
  ],
  'items that the broker forgets': [queries('none', FORGETFUL), 'service-restart-redis', [0], ONLY_CUT],
  'a queue worker that gives up on its broker': [
    queries('gives-up'),
    'service-restart-redis',
    [1, 'never-recovers'],
    /took no item for .* A new worker took one/,
  ],
  'a queue worker whose outage fails every item': [
    queries('one-client', REDIS, 4),
    'service-restart-db',
    [1, 'never-recovers'],
    /No item was done after db was back/,
  ],
  'a queue worker with no time limit': [
    queries('no-time-limit'),
    'service-stall-db',
    [0, 'hangs-with-service'],
    /Item \d was under way/,
  ],
  'a queue worker that exits': [
    queries('exits'),
    'service-restart-db',
    [0, 'exits-with-service', 'needs-service-at-start'],
    /8 done once.*exited without db, recovered in/,
  ],
};

for (const [title, [settings, only, [exitCode, ...found], text]] of Object.entries(CASES))
  t.test(title, needsDatabases(), async (t) => {
    const checked = await drill(project(t, settings), 'x', only);
    if (skippedAsDisturbed(t, checked.text)) return;
    t.same([checked.exitCode, checked.found], [exitCode, found], checked.text);
    t.match(checked.text, text);
  });
