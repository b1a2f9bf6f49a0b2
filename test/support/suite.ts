import { stringify } from 'yaml';

const GOOD = {
  worker: { fixture: { work: '300ms' } },
  supervisor: { stop: { grace: '500ms' } },
  load: { burst: 6 },
  faults: [{ do: 'stop', when: { inFlight: 6 }, after: '100ms' }],
  expect: { dropped: 0 },
};

export const SHORT_GRACE = ['--set', 'supervisor.stop.grace=50ms'];

/** A folder of experiments that pass, but for the changes given by name. A string is a whole file. */
export function suiteOf(t, changes) {
  const files = Object.entries(changes).map(([name, change]) => [
    `${name}.yaml`,
    typeof change === 'string' ? change : stringify({ ...GOOD, ...change }),
  ]);
  return t.testdir({ experiments: Object.fromEntries(files) });
}

export const MIXED = {
  good: {},
  bad: { supervisor: { stop: { grace: '50ms' } } },
  idle: { faults: [{ do: 'kill', when: { inFlight: 99 } }] },
};
