import { Cron } from 'croner';
import t from 'tap';
import { codes, exitdrillJson } from '../support/cli.js';
import { experimentOf, simulate } from '../support/experiment.js';

const settings = (zone, schedule, year = 2026) => ({ kind: 'schedule', year, sites: { a: { zone } }, schedule });
const year = (...args) => simulate(settings(...args));

t.test("Berlin's summer is 210 days in 2026 and 217 in 2027, and has no 02:00 on its first", async (t) => {
  const [first, second] = [
    await year('Europe/Berlin', { cron: '0 1 * * *', target: '02:00' }),
    await year('Europe/Berlin', { cron: '0 1 * * *', target: '02:00' }, 2027),
  ];
  t.same([first.metrics.driftSiteDays, second.metrics.driftSiteDays], [210, 217]);
  t.match(first.sites[0], {
    firesAt: ['02:00', '03:00'],
    offTargetDays: 210,
    rightTriggers: ['01:00', 'none from 03-29', '00:00 from 03-30', '01:00 from 10-26'],
  });
});

t.test('half-hour zones, half-hour changes and the southern hemisphere', async (t) => {
  t.match((await year('Asia/Kolkata', { cron: '0 2 * * *' })).sites[0], {
    firesAt: ['07:30'],
    driftSiteDays: 0,
    rightTriggers: ['20:30 the day before'],
  });
  // Summer time ends on 5 April and begins on 4 October.
  const lordHowe = await year('Australia/Lord_Howe', { cron: '0 2 * * *' });
  t.match(lordHowe.sites[0], { firesAt: ['13:00', '12:30'], driftSiteDays: 94 + 89 });
});

t.test('a clock change skips and doubles a run, or moves it as croner does', async (t) => {
  const local = { cron: '30 2 * * *', zone: 'Europe/Berlin' };
  const naive = await year('Europe/Berlin', local);
  t.match(naive.metrics, { runs: 365, onTarget: 364, skipped: 1, doubled: 1 });
  t.match(naive.findings, [
    { code: 'clock-change', message: 'A run was skipped for a on 2026-03-29; a run was doubled for a on 2026-10-25.' },
  ]);

  const once = await year('Europe/Berlin', { ...local, clockChange: 'once' });
  const firedAt = once.eventsOf('triggered').map(({ atMs }) => Date.UTC(2025, 11, 30) + atMs);
  t.same(
    firedAt,
    new Cron(local.cron, { timezone: local.zone }).nextRuns(365, new Date('2025-12-31T23:00Z')).map(Number),
  );
  t.match((await year('Europe/Berlin', { cron: '30 22 * * *' })).metrics, {
    daysWithoutRun: 1,
    daysWithTwoRuns: 1,
    skipped: 0,
  });
});

t.test('runs that fall due in an outage are missed, or caught up late', async (t) => {
  const outages = [
    { from: '2026-05-01', for: '2d' },
    { from: '2026-05-02 12:00', for: '1d' },
  ];
  for (const [catchUp, missed, found] of [
    ['none', 3, ['runs-missed']],
    ['latest', 2, ['runs-missed', 'off-target']],
    ['all', 0, ['off-target']],
  ]) {
    const result = await year('UTC', { cron: '0 2 * * *', outages, catchUp });
    t.match(result.metrics, { dueWhileDown: 3, missed, caughtUp: 3 - missed, onTarget: 362 }, catchUp);
    t.same(codes(result), found);
  }
});

t.test("the machine's own time zone changes nothing", async (t) => {
  const under = async (TZ) => {
    const { metrics, sites, verdict } = (await exitdrillJson(t.testdir(), ['run', 'schedule-zones'], { env: { TZ } }))
      .run;
    return { metrics, sites, verdict };
  };
  const utc = await under('UTC');
  t.equal(utc.verdict, 'pass');
  for (const zone of ['Europe/Berlin', 'America/St_Johns']) t.same(await under(zone), utc, zone);
});

t.test('impossible input names its key and the fix', async (t) => {
  for (const [args, message] of [
    [
      ['Europe/Berln', { cron: '0 2 * * *' }],
      'sites.a.zone: "Europe/Berln" is not a time zone. Did you mean "Europe/Berlin"?',
    ],
    [['UTC', { cron: '0 25 * * *' }], 'schedule.cron: "0 25 * * *" is not a cron expression'],
    [['UTC', { cron: '0 2 30 2 *' }], 'never fires in 2026'],
    [['UTC', { cron: '* * * * *' }], 'fires over 9000 times a year'],
    [
      ['UTC', { cron: '0 2 * * *', outages: [{ from: '2026-02-30', for: '1d' }] }],
      'schedule.outages[0].from: "2026-02-30" does not fit',
    ],
    [[undefined, { cron: '0 2 * * *' }], 'sites.a: has no clock'],
  ]) {
    t.throws(() => experimentOf(settings(...args)), { message }, message);
  }
});

t.test("Casablanca's standard time is the one that it keeps outside Ramadan", async (t) => {
  const { metrics } = await year('Africa/Casablanca', { cron: '0 11 * * *', target: '12:00' }, 2025);
  t.match(metrics, { driftSiteDays: 42, sitesOnTime: 1 });
});

t.test('the dialects of cron differ on a stepped star, and say so if none is chosen', async (t) => {
  const runs = async (cron, dialect) => {
    const { metrics, notices = [] } = await year('UTC', { cron, dialect }, 2028);
    return [metrics.runs, notices.filter((notice) => notice.includes('Vixie')).length];
  };
  t.same(await runs('0 3 */2 * 1'), [212, 1]);
  t.same(await runs('0 3 */2 * 1', 'kubernetes'), [212, 0]);
  t.same(await runs('0 3 */2 * 1', 'vixie'), [27, 0]);
  t.same(await runs('0 3 1-31/2 * 1', 'vixie'), [212, 0]);
  t.same(await runs('0 3 */1 * 1'), [52, 0]);
  t.same(await runs('20/15 3 * * *'), [3 * 366, 0]);
});
