import t from 'tap';
import { server } from '../support/cli.js';
import { playAndJudge } from '../support/experiment.js';
import { logOf, STORE, shop } from '../support/shop.js';

const SPOOL = {
  kind: 'jobs',
  worker: { command: ['sh', server('spool-worker.sh')], ready: { log: 'is up' }, env: { STORE_FILE: '{dir}/lines' } },
  enqueue: { command: 'cd {dir} && touch a.todo b.todo', items: ['a', 'b'] },
  deadline: '10s',
  quiet: '200ms',
};
const signalsOf = ({ generations }) => generations[0].signals.filter(({ reason }) => reason !== 'survivors');

for (const [fault, signals] of [
  [{ do: 'stop' }, ['SIGTERM']],
  [{ do: 'replace' }, ['SIGTERM']],
  [{ do: 'kill' }, ['SIGKILL']],
  [{ do: 'freeze', for: '100ms' }, ['SIGSTOP', 'SIGCONT']],
  [{ do: 'signal', signal: 'SIGHUP' }, ['SIGHUP']],
  [{ do: 'reload', within: '100ms' }, ['SIGHUP']],
  [{ do: 'run', command: 'kill -INT $EXITDRILL_PID' }, []],
]) {
  t.test(`in jobs, "${fault.do}" acts on the service and leaves the worker alone`, async (t) => {
    const faults = [{ ...fault, service: 'store', when: { started: 1 } }];
    const run = await playAndJudge({ ...SPOOL, services: { store: STORE }, faults }, 'real');
    t.match(run, { ending: 'complete', metrics: { completed: 2, restarts: 0 } });
    t.same(
      signalsOf(run.history.services.get('store')).map(({ signal }) => signal),
      signals,
    );
    t.same(signalsOf(run.history), []);
    if (fault.do === 'run') t.match(logOf(run, 'store').join(), 'stops on SIGINT');
  });
}

for (const strategy of ['rolling', 'recreate']) {
  t.test(`a ${strategy} deploy of job workers that are ready over HTTP`, async (t) => {
    const { history, ending } = await playAndJudge(
      {
        ...SPOOL,
        worker: { ...shop(), replicas: 2, ready: { http: '/health' } },
        enqueue: { command: 'printf "start a\\ndone a\\n" >> "$EXITDRILL_EFFECTS"', items: ['a'] },
        faults: [{ do: 'deploy', strategy, when: { started: 1 } }],
      },
      'real',
    );
    const [old, second, fresh] = history.generations;
    t.equal(ending, 'complete');
    t.same(
      history.generations.map(({ readyMs, exit }) => [readyMs > 0, exit?.code]),
      [0, 0, undefined, undefined].map((code) => [true, code]),
    );
    if (strategy === 'rolling') t.ok(fresh.readyMs <= Math.min(old.stopping.atMs, second.stopping.atMs));
    else t.ok(fresh.spawnedMs >= Math.max(old.exit.atMs, second.exit.atMs));
  });
}

t.test('a deploy that cuts an item short leaves it stuck', async (t) => {
  const faults = [{ do: 'deploy', strategy: 'recreate', when: { log: 'holding' } }];
  const command = `cd {dir}; echo is up; until [ -f a.todo ]; do sleep 0.02; done; mv a.todo a.taken
echo start a >> "$EXITDRILL_EFFECTS"; echo holding; exec sleep 60`;
  const enqueue = { command: 'touch {dir}/a.todo', items: ['a'] };
  const run = await playAndJudge(
    { ...SPOOL, worker: { ...SPOOL.worker, command }, enqueue, faults, deadline: '1s' },
    'real',
  );
  t.match(run, { metrics: { stuck: 1 }, findings: [{ code: 'item-stuck', message: 'SIGTERM' }] });
});
