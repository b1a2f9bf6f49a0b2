import fc from 'fast-check';
import t from 'tap';
import { restartDecider } from '#harness/engine/supervisor/restart';

const always = { when: 'always', cleanExits: ['0'], counting: 'restarts', delay: { ladderMs: [0] } };

/** Each generation lives for its uptime, then fails. Stops at the first decision not to restart. */
function decisions(policy, uptimesMs) {
  const decide = restartDecider({ ...always, ...policy });
  const made = [];
  let atMs = 0;
  for (const uptimeMs of uptimesMs) {
    atMs += uptimeMs;
    made.push({ atMs, ...decide({ atMs, uptimeMs, status: 9 }) });
    if (made.at(-1).decision !== 'restart') break;
    atMs += made.at(-1).delayMs;
  }
  return made;
}

const delays = (policy, uptimesMs) => decisions(policy, uptimesMs).map(({ delayMs, decision }) => delayMs ?? decision);

t.test('examples', async (t) => {
  t.same(
    delays({ delay: { ladderMs: [100, 200] } }, [1, 1, 1, 1]),
    [100, 200, 200, 200],
    "a ladder's last step repeats",
  );
  t.same(delays({ delay: { initialMs: 100, factor: 3, maxMs: 1000 } }, [1, 1, 1, 1]), [100, 300, 900, 1000]);
  t.same(
    delays({ delay: { ladderMs: [1, 2, 3] }, resetAfterMs: 50 }, [1, 1, 50, 1]),
    [1, 2, 1, 2],
    'a long run resets it',
  );
  t.same(delays({ limit: 2 }, [1, 1, 1, 1]), [0, 0, 'give-up']);
  t.same(delays({ limit: 1, windowMs: 100 }, [1, 100, 99]), [0, 0, 'give-up'], 'old restarts leave the window');
  t.same(delays({ when: 'never' }, [1]), ['stay-down']);
  t.same(restartDecider({ ...always, when: 'failure' })({ atMs: 1, uptimeMs: 1, status: 0 }), {
    decision: 'stay-down',
  });
});

const uptimes = fc.array(fc.integer({ min: 1, max: 500 }), { minLength: 1, maxLength: 60 });
const holds = (t, name, ...property) =>
  t.doesNotThrow(() => fc.assert(fc.property(...property), { seed: 2, numRuns: 300 }), name);

t.test('properties', async (t) => {
  holds(
    t,
    'it gives up exactly when the window is full',
    uptimes,
    fc.nat(6),
    fc.integer({ min: 1, max: 3000 }),
    (uptimesMs, limit, windowMs) =>
      decisions({ limit, windowMs }, uptimesMs).every(({ atMs, decision }, index, all) => {
        const recent = all.slice(0, index).filter((earlier) => earlier.atMs > atMs - windowMs).length;
        return (decision === 'give-up') === recent >= limit;
      }),
  );
  holds(
    t,
    'exponential delays never fall, and never pass their cap',
    uptimes,
    fc.integer({ min: 1, max: 1000 }),
    fc.nat(60_000),
    (uptimesMs, factor, maxMs) =>
      delays({ delay: { initialMs: 10, factor, maxMs } }, uptimesMs).every(
        (delayMs, index, all) => delayMs <= maxMs && delayMs >= (all[index - 1] ?? 0),
      ),
  );
});
