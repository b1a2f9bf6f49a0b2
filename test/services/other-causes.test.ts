/** Reads that prove neither that a write is stored nor that it is lost. */
import t from 'tap';
import { server } from '../support/cli.js';
import { playAndJudge } from '../support/experiment.js';

const ORDER = { method: 'POST', path: '/orders', keep: { order: 'body.id' }, write: 'order' };
const LOGIN = { method: 'POST', path: '/login' };
const [EACH, LIST] = [{ each: '/orders/{order}' }, { http: '/orders' }];
const flows = (...flow) => ({ requests: 3, interval: '1ms', flow });
const audited = (audit, env, settings = {}) =>
  playAndJudge(
    {
      worker: { command: [process.execPath, server('private-rows.mjs')], env: { ROWS: '{dir}/rows', ...env } },
      load: flows(ORDER),
      audit: { within: '10ms', ...audit },
      ...settings,
    },
    'real',
  );
const isUnread = (t, { verdict, reason, metrics }, expected) => {
  t.strictSame([verdict, metrics.writesLost], ['inconclusive', null]);
  t.match(reason, expected);
};

t.test('a write that is still waiting is not stored', async (t) => {
  for (const WAITING of ['202', '204']) isUnread(t, await audited(EACH, { WAITING }), `still answered ${WAITING}`);
});

t.test('writes that their flows removed are not lost, though some stay', async (t) => {
  const load = flows(ORDER, { method: 'DELETE', path: '/orders/{order}' });
  isUnread(t, await audited(EACH, {}, { load }), /step 2 \(DELETE .*\) removes the write/);
});

t.test('the ids of two tables are told apart only by their addresses', async (t) => {
  const two = (order) => ({ load: ['/orders', '/refunds'].map((path) => flows({ ...ORDER, path, keep: { order } })) });
  isUnread(t, await audited(LIST, {}, two('body.id')), /cannot tell POST \/orders from POST \/refunds/);
  isUnread(t, await audited(EACH, {}, two('body.id')), /POST \/orders and POST \/refunds gave the same id/);
  t.match(await audited({ each: '{order}' }, {}, two('header.location')), {
    verdict: 'pass',
    metrics: { writesKept: 6 },
  });
});

t.test('what only a forgotten session could see is not lost, and what an account misses is', async (t) => {
  const killAfter = (answered) => [{ do: 'kill', when: { answered } }];
  const ofLogin = { login: [LOGIN], faults: killAfter(3) };
  const ofFlow = { load: flows(LOGIN, ORDER), faults: killAfter(6) };
  for (const [audit, settings] of [
    [EACH, ofLogin],
    [LIST, ofLogin],
    [EACH, ofFlow],
  ]) {
    isUnread(t, await audited(audit, { OWNER: 'session' }, settings), /only a session that is gone/);
    t.equal((await audited(audit, { OWNER: 'account', VOLATILE: '1' }, settings)).metrics.writesLost, 3);
  }
});
