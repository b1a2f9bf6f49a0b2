/** Every reason code is reached, with its verdict. A code that is added to the product needs a case here. */
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { accept } from '#harness/commands/run/accept';
import { withAccepted } from '#harness/judge/baseline/accept';
import type { ReasonCode } from '#harness/judge/reason-codes';
import type { Verdict } from '#harness/judge/verdict';
import { exitdrillJson, project, ROOT, runDirs } from '../support/cli.js';
import { experimentOf } from '../support/experiment.js';
import { ends, exits, judged, request, starts } from '../support/history.js';

const PASSING = { worker: { fixture: { work: '300ms' } }, load: { burst: 2 } };
const NO_DRAIN = {
  worker: { fixture: { work: '300ms', shutdown: 'abrupt' } },
  faults: [{ do: 'stop', when: { inFlight: 2 }, after: '100ms' }],
};
const NEVER_RESTARTS = { supervisor: { restart: { when: 'never' } } };
const NOTHING_DROPPED = { expect: { dropped: 0 } };

const documentOf = async (dir, command) => (await exitdrillJson(dir, command.split(' '))).document;

/** The JSON of the last of these commands, on a passing experiment with these changes. A step may also edit the folder. */
const after =
  (changes, ...steps) =>
  async (t) => {
    const dir = project(t, { ...PASSING, ...changes });
    for (const step of steps.slice(0, -1)) await (typeof step === 'string' ? documentOf(dir, step) : step(dir));
    return documentOf(dir, steps.at(-1));
  };
const simulated = (changes) => after(changes, 'run --sim');
const firstRunOf = (command) => async (t) => (await command(t)).runs[0];
const writeExperiment = (name, settings) => (dir) =>
  writeFileSync(join(dir, `experiments/${name}.yaml`), JSON.stringify(settings));

const served = (tookMs = 100, end = 200) => [starts(0, 100), request(1, 100, 100 + tookMs, end)];
const endedAs = (reason) => () => judged([served(), { ...ends(300, reason), detail: 'for a test' }]);
const ONE_REQUEST = { worker: { fixture: {} }, load: { burst: 1 } };

const CASES: Record<ReasonCode, [Verdict, (t) => unknown]> = {
  'expectation-missed': ['fail', simulated({ expect: { answered: 3 } })],
  regression: ['fail', after({}, 'accept --sim', 'run --sim --set worker.fixture.work=900ms')],
  'error-finding': ['fail', simulated(NO_DRAIN)],
  'never-ready': ['fail', simulated({ worker: { fixture: { neverStarts: true } }, ...NEVER_RESTARTS })],
  'trigger-prevented': [
    'fail',
    simulated({
      worker: { fixture: { work: '10ms', stagger: '5ms', crashAfter: 1 } },
      load: { burst: 20 },
      faults: [{ do: 'stop', when: { answered: 10 } }],
    }),
  ],
  'baseline-required': ['fail', after({}, 'run --sim --require-baseline')],
  unsteady: [
    'fail',
    (t) => {
      const runs = [200, 404].map((status) => ({ ...judged([served(100, status), ends(300)]), earlierAttempts: [] }));
      const passed = runs.map((run) => ({ ...run, verdict: 'pass' }));
      return accept(experimentOf(ONE_REQUEST), passed, 2, { resultsDir: t.testdir(), runner: 'ci' });
    },
  ],
  'goal-not-met': ['fail', after(NO_DRAIN, 'tune x --sim --vary supervisor.stop.grace=1s..4s --goal dropped=0')],
  'memory-grows': [
    'fail',
    after(
      {
        worker: { fixture: { work: '10ms', memoryPerRequest: '4MiB' } },
        supervisor: { memory: { limit: '1GiB', source: 'reported' } },
        load: { requests: 20, interval: '20ms' },
      },
      'tune x --sim --vary supervisor.memory.limit=8MiB..512MiB --goal memoryKills=0',
    ),
  ],
  counterexample: ['fail', after(NOTHING_DROPPED, 'hunt x --sim --budget 2s --faults kill')],
  'orphan-baseline': [
    'fail',
    after(
      {},
      writeExperiment('gone', PASSING),
      'accept --sim',
      (dir) => rmSync(join(dir, 'experiments/gone.yaml')),
      'run --sim --strict',
    ),
  ],

  disturbed: [
    'inconclusive',
    () =>
      judged([served(), { type: 'lagged', atMs: 150, lateMs: 90 }, ends(300)], {
        expect: { latencyP50Ms: { max: 90 } },
      }),
  ],
  unconfirmed: [
    'inconclusive',
    () => {
      const { metrics } = judged([served(100), ends(2000)]);
      const stored = withAccepted(undefined, experimentOf(ONE_REQUEST), 'real', [metrics], 'ci');
      return judged([served(900), ends(2000)], {}, { baseline: { stored, runner: { label: 'ci', named: true } } });
    },
  ],
  'fault-not-fired': ['inconclusive', simulated({ faults: [{ do: 'kill', when: { inFlight: 99 } }] })],
  'fault-failed': [
    'inconclusive',
    () =>
      judged(
        [
          served(),
          { type: 'fault-fired', atMs: 150, fault: 0, do: 'run' },
          { type: 'fault-failed', atMs: 160, fault: 0, why: 'its command exited with 1' },
          ends(300),
        ],
        { faults: [{ do: 'run', command: 'false', when: { inFlight: 1 } }] },
      ),
  ],
  'no-work-in-flight': [
    'inconclusive',
    simulated({ faults: [{ do: 'stop', when: { answered: 2 }, needsInFlight: true }] }),
  ],
  'phase-not-started': ['inconclusive', simulated({ load: [{ burst: 1 }, { burst: 1, start: 'restarted' }] })],
  'release-not-tried': [
    'inconclusive',
    simulated({ faults: [{ do: 'deploy', to: { env: { RELEASE: '2' } }, when: { answered: 1 } }] }),
  ],
  'invalid-evidence': [
    'inconclusive',
    () => {
      const daemonises = { ...exits(250, 0), survivors: [{ pid: 9, name: 'nginx', listening: true }] };
      return judged([served(), daemonises, ends(300)]);
    },
  ],
  unsendable: [
    'inconclusive',
    () =>
      judged([
        served(),
        request(2, 100, 0, 200)[0],
        { type: 'unsendable', atMs: 101, id: 2, code: 'EMFILE' },
        ends(300),
      ]),
  ],
  interrupted: ['inconclusive', endedAs('interrupted')],
  'cut-off': ['inconclusive', () => judged([served()])],
  deadline: ['inconclusive', endedAs('deadline')],
  'over-limit': ['inconclusive', endedAs('over-limit')],
  'nothing-ran': ['inconclusive', after({}, 'report')],
  'runs-missing': [
    'inconclusive',
    after({}, 'run --sim --repeat 2', (dir) => rmSync(runDirs(dir)[0], { recursive: true }), 'report results/runs'),
  ],
  'unreadable-run': [
    'inconclusive',
    after({}, 'run --sim', (dir) => rmSync(join(runDirs(dir)[0], 'history.ndjson')), 'report'),
  ],
  'missed-without-fault': ['inconclusive', after({ expect: { answered: 3 } }, 'hunt x --sim --budget 2s')],
  'too-little-tried': [
    'inconclusive',
    after({ load: { rate: '2000/s', duration: '3s' }, ...NOTHING_DROPPED }, 'hunt x --sim --budget 500ms'),
  ],

  'missing-program': [
    'skipped',
    firstRunOf(after({ worker: { command: ['no-such-program'], requires: { 'no-such-program': 'apt' } } }, 'run')),
  ],
  'not-simulated': [
    'skipped',
    async (t) => {
      const real = writeExperiment('real', { ...PASSING, worker: { command: ['true'] } });
      return (await after({}, real, 'run --sim')(t)).runs.find(({ name }) => name === 'real');
    },
  ],
  'drill-skipped': ['skipped', async (t) => (await documentOf(t.testdir(), 'check --only plain -- false')).runs[1]],

  'bad-input': ['error', simulated({ oops: 1 })],
  'harness-error': ['error', endedAs('harness-error')],
};

t.test('every code has a case', async (t) => {
  const codes = readFileSync(join(ROOT, 'harness/judge/reason-codes.ts'), 'utf8').match(/(?<=')[a-z-]+(?=')/g);
  t.same(Object.keys(CASES).sort(), codes.sort());
});

for (const [code, [wanted, reach]] of Object.entries(CASES))
  t.test(code, async (t) => {
    const { verdict, reasonCode, reason } = await reach(t);
    t.strictSame([verdict, reasonCode], [wanted, code], reason);
  });
