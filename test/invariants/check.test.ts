import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { exitdrill, exitdrillJson, server, unwrapped } from '../support/cli.js';

const invariant = (name) => ({ command: `test ! -e {dir}/${name}`, within: '0' });
/** A second start breaks the invariants that the file `breaks` names. */
const START = `test -e {dir}/started && for name in $(cat breaks); do touch {dir}/$name; done; touch {dir}/started`;
const EXPERIMENT = {
  worker: { command: `${START}; exec ${process.execPath} ${server('ledger.mjs')}` },
  load: { burst: 1 },
  invariants: { orders: invariant('orders'), index: invariant('index') },
};

function shop(t, baselineFile) {
  const dir = t.testdir({ 'shop.yaml': JSON.stringify(EXPERIMENT) });
  const file = join(dir, 'results/baselines', baselineFile);
  return {
    read: () => JSON.parse(readFileSync(file, 'utf8')),
    write(baseline) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, JSON.stringify(baseline));
    },
    async breaking(names, ...args) {
      writeFileSync(join(dir, 'breaks'), names);
      return (await exitdrillJson(dir, args)).document;
    },
  };
}

const ONLY_ORDERS = /"index" is broken.* The baseline accepts this error only for "orders"\.$/;

t.test("a check's baseline accepts each invariant by its name", async (t) => {
  const { read, write, breaking } = shop(t, 'check/shop.json');
  const check = (names, ...options) =>
    breaking(names, 'check', '--experiment', 'shop.yaml', '--only', 'crash', ...options);
  const byCode = { code: 'invariant-broken', drill: 'crash', note: 'ticket 12' };
  write({ version: 1, accepted: [byCode] });
  t.equal((await check('orders index')).verdict, 'pass', 'a code alone covers all of them');

  t.equal((await check('orders', '--accept')).verdict, 'pass');
  t.same(read().accepted, [{ ...byCode, about: 'orders' }]);
  t.match(await check('orders index'), { verdict: 'fail', findings: [{ message: ONLY_ORDERS }] });
  t.equal((await breaking('', 'report')).verdict, 'fail');

  const swapped = await check('index', '--accept');
  t.same(swapped.gone, [{ code: 'invariant-broken', about: 'orders', drill: 'crash' }]);
  t.same(read().accepted, [{ code: 'invariant-broken', about: 'index', drill: 'crash' }]);
});

t.test('check says that it did not compare the rows of a query', async (t) => {
  const invariants = { 'no orphans': { command: 'ls {dir} | grep orphan; true' } };
  const dir = t.testdir({ 'shop.yaml': JSON.stringify({ ...EXPERIMENT, invariants }), breaks: 'orphan-7' });
  const { stdout } = await exitdrill(dir, ['check', '--experiment', 'shop.yaml', '--only', 'crash']);
  t.match(
    unwrapped(stdout),
    'notice the invariant "no orphans" held by its exit code alone: its command printed "orphan-7"',
  );
});
