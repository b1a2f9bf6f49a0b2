import t from 'tap';
import { growthWithinRun } from '#harness/commands/tune/memory-growth';
import { History } from '#harness/core/history/history';
import { exitdrillJson, project } from '../support/cli.js';

const tune = (dir, vary, goal, ...more) =>
  exitdrillJson(dir, ['tune', 'x', '--sim', '--vary', vary, '--goal', goal, ...more]);

t.test('a worker that only grows gets no memory limit, and a bounded one does', async (t) => {
  const dir = project(t, {
    worker: { fixture: { work: '10ms', memoryPerRequest: '4MiB' } },
    supervisor: { memory: { limit: '1GiB', source: 'reported' } },
    load: { requests: 20, interval: '20ms' },
  });
  const limit = (...more) => tune(dir, 'supervisor.memory.limit=8MiB..512MiB', 'memoryKills=0', ...more);
  t.match(await limit(), {
    exitCode: 1,
    document: { value: null, reasonCode: 'memory-grows', reason: /^80MiB meets/ },
  });
  t.match(await exitdrillJson(dir, ['report']), { exitCode: 1, document: { reasonCode: 'memory-grows' } });
  t.match(await limit('--set', 'worker.fixture.softLimit=40MiB'), { exitCode: 0, document: { value: '40MiB' } });
});

t.test('work that cannot be made longer is judged by its own readings', async (t) => {
  const growth = (rssAt) => {
    const history = new History();
    history.add({ type: 'phase-began', atMs: 0, phase: 0 });
    for (let atMs = 50; atMs <= 4000; atMs += 50)
      history.add({ type: 'measured', atMs, generation: 1, rssMiB: rssAt(atMs) });
    return growthWithinRun(history)?.reasonCode;
  };
  t.same(
    [growth((atMs) => 50 + atMs / 100), growth((atMs) => 50 + Math.min(atMs, 1500) / 10)],
    ['memory-grows', undefined],
  );
});

t.test('a value that meets the goal beside an error is no answer', async (t) => {
  const dir = project(t, {
    worker: { fixture: { work: '300ms' } },
    load: { burst: 2 },
    faults: [{ do: 'stop', when: { inFlight: 2 }, after: '100ms' }],
  });
  const grace = (...more) => tune(dir, 'supervisor.stop.grace=10ms..1s', 'sent=2', ...more);
  t.equal((await grace()).document.value, '200ms');
  t.equal((await grace('--set', 'expect.findings.ignore=[grace-too-short]')).document.value, '10ms');
});
