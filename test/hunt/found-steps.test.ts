import t from 'tap';
import { faultsAtSteps, trialsOf } from '#harness/commands/hunt/steps/cells';
import { stepsOfItems, stepsOfRequests } from '#harness/commands/hunt/steps/found-steps';
import { History } from '#harness/core/history/history';

const IDLE_MS = 1000;

/** Three requests of 20 ms, 400 ms apart. `ofRequest` gives [time since the sending, label] for each, and `others` is by the clock. */
function recording(ofRequest, others = []) {
  const events = [{ type: 'phase-began', atMs: IDLE_MS, phase: 0 }];
  const steps = others.map(([atMs, label]) => ({ atMs, label, connection: 'other' }));
  for (const id of [1, 2, 3]) {
    const atMs = IDLE_MS + 400 * (id - 1);
    events.push(
      { type: 'sent', atMs, id, phase: 0, plannedMs: atMs },
      { type: 'answered', atMs: atMs + 20, id, status: 200 },
    );
    steps.push(...ofRequest(id).map(([afterMs, label]) => ({ atMs: atMs + afterMs, label, connection: 'own' })));
  }
  const latest = {};
  for (const [id, { atMs, label, connection }] of steps.sort((a, b) => a.atMs - b.atMs).entries()) {
    events.push(
      { type: 'step', atMs, id, label, follows: latest[connection] },
      { type: 'step-replied', atMs: atMs + 0.5, id },
    );
    latest[connection] = label;
  }
  const history = new History();
  for (const event of [...events.sort((a, b) => a.atMs - b.atMs), { type: 'ended', atMs: 2200, reason: 'complete' }])
    history.add(event);
  return { history, idleMs: IDLE_MS };
}
const every = (gapMs, fromMs, ...labels) =>
  Array.from({ length: 2150 / gapMs }, (_, round) =>
    labels.map((label, index) => [fromMs + round * gapMs + index * 0.6, label]),
  ).flat();
const names = (steps) =>
  steps.map(({ label, follows, nth }) =>
    [label, follows && `after ${follows}`, nth > 1 && nth].filter(Boolean).join(' '),
  );

const ORDER = [
  [2, 'db: INSERT'],
  [4, 'db: INSERT'],
  [6, 'db: COMMIT'],
  [30, 'q: LPUSH'],
];

t.test('pings and polls are no steps, and do not shift the others', async (t) => {
  const noisy = (fromMs) =>
    recording(() => ORDER, [...every(7, fromMs, 'q: GET flags'), ...every(900, 505, 'q: PING')]);
  const { steps, unsteady } = stepsOfRequests([noisy(1), noisy(3.3)]);
  t.same([names(steps), unsteady], [['db: INSERT', 'db: INSERT 2', 'db: COMMIT', 'q: LPUSH'], []]);
  t.same(
    steps.map(({ lateMs }) => lateMs),
    [undefined, undefined, undefined, 10],
  );
});

t.test("a request's COMMIT is told from a poller's", async (t) => {
  const polling = (fromMs) => recording(() => ORDER, every(10, fromMs, 'db: SELECT FROM outbox', 'db: COMMIT'));
  t.same(names(stepsOfRequests([polling(1.1), polling(7.7)]).steps), [
    'db: INSERT',
    'db: INSERT 2',
    'db: COMMIT after db: INSERT',
    'q: LPUSH',
  ]);
});

t.test('a step of only the first request is left out, and one of only the third is tried there', async (t) => {
  const made = () => recording((id) => [[1, ['db: SELECT FROM types', 'db: GET', 'db: VACUUM'][id - 1]]]);
  t.match(stepsOfRequests([made(), made()]).steps, [
    { label: 'db: GET', of: { round: 2 } },
    { label: 'db: VACUUM', of: { round: 3 } },
  ]);
});

t.test('a step of only the third request is listed in its place', async (t) => {
  const made = () => recording((id) => (id === 3 ? [[1, 'db: GET'], [5, 'db: VACUUM'], ...ORDER] : ORDER));
  t.same(names(stepsOfRequests([made(), made()]).steps), [
    'db: GET',
    'db: INSERT',
    'db: INSERT 2',
    'db: VACUUM',
    'db: COMMIT',
    'q: LPUSH',
  ]);
});

t.test('what only one recording has is named, unless a pool opened a connection', async (t) => {
  const { steps, unsteady } = stepsOfRequests([
    recording(() => [
      [1, 'db: connect'],
      [2, 'db: A'],
      [4, 'db: B'],
    ]),
    recording(() => [[2, 'db: A']]),
  ]);
  t.same([names(steps), unsteady], [['db: A'], [{ label: 'db: B', ofRequest: true }]]);
});

t.test("a timer's work is tried although it meets other requests each time, and casts no doubt", async (t) => {
  const swept = (fromMs) =>
    recording(
      () => [[2, 'db: INSERT']],
      [
        ...every(700, fromMs, 'db: SELECT FROM outbox'),
        ...every(700, fromMs + 1, 'q: LPUSH').filter(([atMs]) => atMs > IDLE_MS),
      ],
    );
  const { steps, unsteady } = stepsOfRequests([swept(5), swept(440)]);
  t.match(steps, [{ label: 'db: INSERT' }, { label: 'q: LPUSH', of: undefined, lateMs: 406 }]);
  t.same(new Set(unsteady.map(({ ofRequest }) => ofRequest)), new Set([false]));
});

t.test("an item's steps are those that every item has", async (t) => {
  const { history } = recording(() => ORDER, [[5, 'q: SCRIPT'], ...every(100, 0, 'q: PING')]);
  t.same(names(stepsOfItems([history, history], 3).steps), [
    'db: INSERT 3',
    'db: INSERT 4',
    'db: COMMIT 2',
    'q: LPUSH 2',
  ]);
});

t.test('equal states share a run, unless an answer or an effect may come between', async (t) => {
  const made = (steps) => stepsOfRequests([recording(() => steps), recording(() => steps)]).steps;
  const runs = (times, fault, effects = false) => {
    const steps = made(times);
    return trialsOf(
      steps,
      faultsAtSteps(steps, (asked) => asked === fault),
      effects,
    ).map(({ at, cells }) => `${at.side} ${at.step.label} ×${cells.length}`);
  };
  const exchanges = [
    [2, 'db: A'],
    [4, 'db: B'],
    [30, 'db: C'],
  ];
  t.same(runs(exchanges, 'kill'), [
    'before db: A ×1',
    'after db: A ×2',
    'after db: B ×1',
    'before db: C ×1',
    'after db: C ×1',
  ]);
  t.same([runs(exchanges, 'kill', true).length, runs(exchanges, 'cut').length], [6, 6]);
  t.equal(
    runs(
      [
        [2, 'db: A'],
        [2.1, 'q: B'],
      ],
      'kill',
    ).length,
    4,
    'two at once',
  );
  const files = [
    [2, 'disk: write a'],
    [4, 'disk: sync a'],
  ];
  t.same(runs(files, 'kill'), ['before disk: write a ×1', 'after disk: sync a ×3']);
  t.same(runs(files, 'power-loss'), ['before disk: write a ×1', 'after disk: write a ×2', 'after disk: sync a ×1']);
  t.same(runs(files, 'cut'), []);
});
