/** The same worker under a real manager and under its profile. It takes minutes, so `make soak` runs it. */
import { join } from 'node:path';
import t from 'tap';
import { exitdrillJson, project, ROOT, readLines } from '../support/cli.js';
import { skippedAsBusy } from '../support/machine-load.js';
import { needs } from '../support/programs.js';

const MANAGERS = { supervisord: 'supervisord', runit: 'runsv', pm2: 'pm2-runtime' };
const TOLERANCE_MS = 250;
/** From the worker's first start. No manager has a start due near its end. */
const WATCHED_MS = 11_500;
/** Longer than any delay of these three, so after this much silence a manager has given up. */
const GIVEN_UP_MS = 4500;

/** What the worker logged, and when it ended. */
async function witness(t, worker, supervisor, generation) {
  const dir = project(t, {
    worker: {
      ...worker,
      cwd: join(ROOT, 'fixtures/managers'),
      effects: true,
      env: generation === undefined ? {} : { LIFE: generation },
    },
    supervisor,
    // The load only keeps the run open: the worker serves nothing.
    load: { burst: 1, start: '15s' },
    faults: generation === undefined ? [{ do: 'stop', when: { started: 1 }, after: '1500ms' }] : [],
  });
  const { run } = await exitdrillJson(dir, ['run']);
  const history = readLines(join(dir, run.dir, 'history.ndjson'));
  const lines = (wanted) => history.filter(({ verb }) => verb === wanted);
  const [first] = lines('start');
  const startsMs = lines('start')
    .map(({ atMs }) => atMs - first.atMs)
    .filter((atMs) => atMs < WATCHED_MS);
  const [signal] = lines('done');
  const death = history.find(({ type, pid }) =>
    worker.command.length === 1 ? type === 'exited' : type === 'child-ended' && pid === Number(first.key),
  );
  return {
    disturbed: run.disturbance.state === 'disturbed',
    facts: {
      starts: startsMs.length,
      gaveUp: generation !== undefined && WATCHED_MS - startsMs.at(-1) > GIVEN_UP_MS,
      signals: lines('done')
        .map(({ key }) => key)
        .sort(),
      killed: generation === undefined && death !== undefined,
    },
    timesMs: signal
      ? death
        ? [death.atMs - signal.atMs]
        : []
      : startsMs.slice(1).map((atMs, index) => atMs - startsMs[index]),
  };
}

for (const [profile, program] of Object.entries(MANAGERS)) {
  for (const [title, generation] of Object.entries({
    'exits at once': 0,
    // Between two ticks of supervisord's loop.
    'exits after 2.5 s': 2.5,
    'ignores the stop signal': undefined,
  })) {
    t.test(
      `${profile}: a worker that ${title}`,
      process.env.SOAK ? needs(program) : { skip: 'make soak runs it' },
      async (t) => {
        const hands = { restart: { when: 'never' }, stop: { grace: '12s', kill: 'none' } };
        const real = await witness(t, { command: ['sh', `${profile}.sh`, 'witness'] }, hands, generation);
        const imitated = await witness(t, { command: ['./witness'] }, { profile }, generation);
        const gapMs = Math.round(
          Math.max(0, ...real.timesMs.map((ms, index) => Math.abs(ms - imitated.timesMs[index]))),
        );
        t.comment(
          `${profile}, ${title}: ${JSON.stringify([real.facts, imitated.facts])}, times ${real.timesMs.slice(0, 3).map(Math.round)}, apart by at most ${gapMs} ms`,
        );
        if ((real.disturbed || imitated.disturbed) && skippedAsBusy(t)) return;
        t.same(imitated.facts, real.facts);
        t.ok(gapMs <= TOLERANCE_MS, `times agree within ${TOLERANCE_MS} ms`);
      },
    );
  }
}
