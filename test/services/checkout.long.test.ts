import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import t from 'tap';
import { codes, exitdrillJson, ROOT, skippedAsDisturbed } from '../support/cli.js';
import { traced } from '../support/leftovers.js';
import { needs } from '../support/programs.js';

const DATABASES = { skip: needs('pg_createcluster').skip || needs('redis-server').skip };
const COUNTS = 'select (select count(*) from orders), count(*) from carts where items <> jsonb_build_object()';

/** Runs a shipped experiment with a `node` that has the databases count for themselves whenever the invariant is tried. */
async function runAndCount(t, name, options = ['--require-baseline']) {
  const dir = t.testdir({
    node: `#!/bin/sh
if [ "$1" = check-jobs.mjs ]; then
  echo "$(psql -XAt "$DATABASE_URL" -c '${COUNTS}')|$(redis-cli -u "$REDIS_URL" llen receipts)" > "$COUNTS_FILE"
fi
exec '${process.execPath}' "$@"
`,
  });
  chmodSync(join(dir, 'node'), 0o755);
  const { env: tracing, leftovers } = traced(dir);
  const env = { ...tracing, PATH: dir + delimiter + process.env.PATH, COUNTS_FILE: join(dir, 'counts') };
  const file = join(ROOT, `experiments/orders/${name}.yaml`);
  const { run } = await exitdrillJson(dir, ['run', ...options, file], { env });
  const [orders, filledCarts, jobs] = readFileSync(env.COUNTS_FILE, 'utf8').split('|').map(Number);
  const { flowsCompleted, writesKept } = run.metrics;
  t.same([flowsCompleted, writesKept], [orders, orders], "our counts are the database's own");
  t.same(await leftovers(), []);
  if (!skippedAsDisturbed(t, run.reason)) t.same([run.verdict, run.reason], ['pass', undefined]);
  return { run, orders, filledCarts, jobs };
}

async function isClean(t, options) {
  const { run, ...counts } = await runAndCount(t, 'checkout-correct', options);
  t.same(counts, { orders: 60, filledCarts: 60, jobs: 60 });
}

for (let round = 1; round <= (process.env.SOAK ? 20 : 1); round++)
  t.test(`each cart gives one order and one job, round ${round}`, DATABASES, (t) => isClean(t));

t.test('an audit of the pages of orders finds the same', DATABASES, (t) =>
  isClean(t, ['--set', 'audit={ http: /orders, next: body.next }']),
);

t.test('each forgotten cart is a broken flow', DATABASES, async (t) => {
  const { run, orders } = await runAndCount(t, 'checkout-cart-in-memory');
  t.same([codes(run), run.metrics.flowsBroken], [['flow-state-lost'], 60 - orders]);
});

t.test('the invariant is broken, and Redis has fewer jobs than there are orders', DATABASES, async (t) => {
  const { run, orders, jobs } = await runAndCount(t, 'checkout-job-after-commit');
  t.same(codes(run), ['invariant-broken']);
  t.ok(jobs < orders);
});
