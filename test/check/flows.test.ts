import t from 'tap';
import * as real from '../support/cli.js';
import { exitdrill } from '../support/recorded.js';

const FLOW = [
  { method: 'POST', path: '/carts', keep: { cart: 'body.id' } },
  { name: 'price', path: '/carts/{cart}/price' },
  { method: 'POST', path: '/carts/{cart}/checkout', keep: { order: 'body.id' }, write: 'order' },
];

async function checkShop(t, FAULT: string, only: string, ...options: string[]) {
  const dir = real.project(t, {
    worker: { command: [process.execPath, real.server('carts.mjs')], env: { FAULT } },
    load: { burst: 1, flow: FLOW },
    audit: { each: '/orders/{order}', within: '400ms' },
    check: { only },
  });
  const { runs, findings, notTried } = JSON.parse(
    (await exitdrill(dir, ['check', '--json', '--experiment', 'x', ...options])).stdout,
  );
  return {
    dir,
    notTried,
    drill: (name: string) => runs.find((run) => run.name === name),
    failed: runs.filter(({ verdict }) => verdict !== 'pass').map(({ name }) => name),
    errors: findings.filter(({ severity }) => severity === 'error').map(({ code }) => code),
  };
}

t.test('a correct shop passes', async (t) => {
  const only = 'plain,steady-load,client-abort,restart-mid-flow,stop-after-reply';
  const { dir, drill, failed, notTried } = await checkShop(t, 'none', only, '--save', 'saved');
  t.same(failed, []);
  t.equal(drill('control').metrics.flowsCompleted, 12);
  t.equal(drill('restart-mid-flow').metrics.flowsCompleted, 3);
  t.notMatch(notTried.join(), /every step|mix/);
  t.equal((await real.exitdrill(dir, ['validate', 'saved'])).exitCode, 0);
});

t.test('the signal meets the slowest step, and the earlier steps are not counted', async (t) => {
  const { drill, errors } = await checkShop(t, 'no-drain', 'plain');
  t.same(errors, ['in-flight-lost']);
  t.has(drill('plain').metrics, { sent: 6, dropped: 6 });
  t.match(drill('plain').brokenFlows, [{ step: 'price', count: 6 }]);
});

t.test('a cart in memory is lost, even if the flow has no pause', async (t) => {
  t.has(await checkShop(t, 'memory', 'restart-mid-flow'), { errors: ['flow-state-lost'] });
});

t.test('a cart that is saved at a stop is lost only to a crash', async (t) => {
  const { failed, errors } = await checkShop(t, 'saves-at-stop', 'restart-mid-flow,crash-mid-flow');
  t.same([failed, errors], [['crash-mid-flow'], ['flow-state-lost']]);
});

t.test('an order that is stored late is lost, also with another path', async (t) => {
  const { drill, errors } = await checkShop(t, 'late', 'stop-after-reply', '--path', '/carts');
  t.same(errors, ['confirmed-write-lost']);
  t.equal(drill('stop-after-reply').metrics.writesLost, 6);
});

t.test('an error that leaves the audit no write can be accepted', async (t) => {
  const dir = real.project(t, {
    worker: { command: [process.execPath, real.server('carts.mjs')], env: { FAULT: 'no-drain' } },
    load: { burst: 1, flow: [FLOW[0], { ...FLOW[1], write: 'cart' }] },
    audit: { each: '/carts/{cart}' },
  });
  const { stdout } = await exitdrill(dir, ['check', '--json', '--experiment', 'x', '--only', 'plain', '--accept']);
  t.match(JSON.parse(stdout), {
    verdict: 'pass',
    findings: [{ code: 'in-flight-lost', acceptedBy: 'baseline' }],
    baseline: { file: 'results/baselines/check/experiments/x.json', written: true },
  });
});
