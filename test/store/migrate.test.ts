import t from 'tap';
import { compare } from '#harness/judge/baseline/compare';
import { nonDefaultSettings } from '#harness/judge/baseline/non-default-settings';
import { migrateBaseline } from '#harness/storage/store/migrate/baseline';
import { migrateHistory } from '#harness/storage/store/migrate/history';
import { experimentOf } from '../support/experiment.js';

const under = (profile, source, more = {}) =>
  experimentOf({
    worker: { fixture: {} },
    supervisor: { profile, memory: { limit: '1GiB', source }, ...more },
    load: { burst: 1 },
  });

function changes(version, before, now) {
  const stored = { version, simulated: { settings: nonDefaultSettings(before, 'simulated'), exact: {} } };
  const { staleSettings } = compare(migrateBaseline(stored, now), now, 'simulated', {}, { label: 'ci', named: false });
  return staleSettings.map(({ key }) => key);
}

t.test('what a profile gained makes no baseline of version 1 stale', async (t) => {
  t.same(changes(1, under('docker'), under('docker', 'pss')), []);
});

t.test('any other change of those settings is seen', async (t) => {
  const source = ['supervisor.memory.source'];
  t.same(changes(2, under('docker'), under('docker', 'pss')), source, 'in version 2');
  t.same(changes(1, under('pm2'), under('pm2', 'pss')), source, 'under a profile that did not gain it');
  const deploy = { surge: '25%' };
  t.same(
    changes(1, under('kubernetes', undefined, { deploy }), under('kubernetes', 'pss', { deploy })),
    source,
    'beside another gain',
  );
});

function migrated(...events) {
  const upgraded = [];
  events.forEach(migrateHistory((event) => upgraded.push(event)));
  return upgraded;
}

t.test('a release of idle connections gets the generation that is stopping', async (t) => {
  const stopping = [1, 2, 3].map((generation) => ({ type: 'stopping', generation }));
  const events = migrated(...stopping, { type: 'exited', generation: 1 }, { type: 'released' }, { type: 'released' });
  t.match(events.slice(-2), [{ generation: 2 }, { generation: 3 }]);
});

t.test("a sample without the worker's wait takes the longest wait", async (t) => {
  const own = { type: 'sampled', waitMs: 7, workerWaitMs: 0, workerRunMs: 3 };
  t.match(migrated({ type: 'sampled', waitMs: 7 }, own), [{ workerWaitMs: 7 }, own]);
});
