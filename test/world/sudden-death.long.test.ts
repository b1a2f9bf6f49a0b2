/** The harness or its keeper is killed at a seeded moment of `accept`: from before its start to after its write. */
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { rejudge } from '#harness/commands/run/rejudge';
import { runsInResultsDir } from '#harness/storage/store/find';
import { project, spawnExitdrill } from '../support/cli.js';
import { traced } from '../support/leftovers.js';

const KILLS = process.env.SOAK ? 200 : 6;

/** It restarts, and each generation leaves one child in its session and one that has escaped it. */
const worker = { command: 'sleep 60 & (setsid sleep 60 &); exec node -e "$SERVER"', env: {} };
worker.env.SERVER = "require('http').createServer((_, response) => response.end()).listen(process.env.PORT)";

const dir = project(t, {
  worker,
  load: [{ burst: 2 }, { burst: 2, start: 'restarted' }],
  faults: [{ do: 'kill', when: { answered: 2 } }],
});
const baselines = join(dir, 'results/baselines');
const file = join(baselines, 'x.json');

const { durationMs } = await spawnExitdrill(dir, ['accept', '--runner', 'before']);
const before = readFileSync(file, 'utf8');
const plans = fc.sample(
  fc.record({ victim: fc.constantFrom('harness', 'keeper'), percent: fc.integer({ min: 5, max: 105 }) }),
  {
    seed: 9,
    numRuns: KILLS,
    unbiased: true,
  },
);

const endings = new Map();
for (const { victim, percent } of plans) {
  await t.test(`the ${victim}, ${percent}% of the way`, async (t) => {
    rmSync(join(dir, 'results/runs'), { recursive: true, force: true });
    writeFileSync(file, before);
    const { env, processes, leftovers } = traced(dir);
    const harness = spawnExitdrill(dir, ['accept', '--runner', 'after'], { env });
    const keeper = () => processes().find(({ parentPid, name }) => parentPid === harness.pid && name !== 'git');
    const timer = setTimeout(
      () => {
        const pid = victim === 'keeper' ? keeper()?.pid : undefined;
        if (pid) process.kill(pid, 'SIGKILL');
        else harness.kill('SIGKILL');
      },
      (durationMs * percent) / 100,
    );
    await harness;
    clearTimeout(timer);

    t.same(await leftovers(), [], 'no process or temporary file is left');
    const { after: _, ...runners } = JSON.parse(readFileSync(file, 'utf8')).real.runners;
    t.same(runners, JSON.parse(before).real.runners, 'the baseline is whole');
    t.same(
      readdirSync(baselines).filter((name) => name.endsWith('.json')),
      ['x.json'],
    );
    for (const stored of runsInResultsDir(join(dir, 'results'))) {
      const { ending } = (await rejudge(stored)).result;
      endings.set(ending, (endings.get(ending) ?? 0) + 1);
    }
  });
}
t.ok(
  endings.has('cut-off') || endings.has('harness-error'),
  `some kills fell within a run: ${[...endings].join('; ')}`,
);
