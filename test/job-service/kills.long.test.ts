/** Seeded kills of the worker and of the service. `make soak` takes the full 2,000 invoices through 20 of them. */
import fc from 'fast-check';
import t from 'tap';
import { exitdrillJson, project, skippedAsDisturbed } from '../support/cli.js';
import { SERVICE_DIR } from '../support/job-service.js';

const [INVOICES, KILLS] = process.env.SOAK ? [2000, 20] : [300, 3];

t.test(`${INVOICES} invoices under ${KILLS} kills`, async (t) => {
  // One kill in each equal stretch of the work, anywhere in a batch or its checkpoint.
  const stretch = INVOICES / KILLS;
  const kill = fc.record({
    into: fc.integer({ min: 1, max: stretch - 30 }),
    afterMs: fc.nat(40),
    target: fc.constantFrom('children', 'main', 'tree'),
  });
  const faults = fc.sample(fc.noBias(kill), { seed: 2000, numRuns: KILLS }).map(({ into, afterMs, target }, index) => ({
    do: 'kill',
    target,
    when: { started: index * stretch + into },
    after: `${afterMs}ms`,
  }));
  const archive = { archived: INVOICES, valid: INVOICES, distinct: INVOICES, files: 1 };
  const dir = project(t, {
    kind: 'jobs',
    worker: {
      command: ['node', 'dist/main.js', '--data', '{dir}', '--sample', INVOICES],
      cwd: SERVICE_DIR,
      ready: { http: '/health' },
    },
    enqueue: { command: ['node', 'drill/client.mjs', 'submit'] },
    faults,
    deadline: process.env.SOAK ? '8m' : '2m',
    quiet: '3s',
    inspect: { command: ['node', 'drill/inspect.mjs'] },
    // Not `completed`: a kill between a commit and its `done` lines is the one thing that the log cannot see.
    expect: { duplicated: 0, lost: 0, redone: { max: 25 * KILLS }, inspected: { ...archive, attempts: KILLS + 1 } },
  });
  const { run } = await exitdrillJson(dir, ['run']);
  t.comment(JSON.stringify(run.metrics));
  if (!skippedAsDisturbed(t, run.reason)) t.same([run.verdict, run.reason], ['pass', undefined]);
});
