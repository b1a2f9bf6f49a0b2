/** Runs random experiments in both worlds. Every request must have the same outcome in each. */
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import t from 'tap';
import { run } from '#harness/commands/run/run';
import { explainLoss } from '#harness/kinds/shared/process/losses';
import { codes } from '../support/cli.js';
import { experimentOf, simulate } from '../support/experiment.js';
import { skippedAsBusy } from '../support/machine-load.js';

const RUNS = process.env.SOAK ? 100 : 5;
const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 4);
const JITTER_MS = 40;
const STARTUPS = ['40ms', '100ms', '160ms', '220ms'];

const ms = (min, max) => fc.integer({ min, max }).map((amount) => `${amount}ms`);
const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
const connections = fc.constantFrom('fresh', 'keep-alive');
const exactly = (values) => fc.record(values, { noNullPrototype: true });

const fault = fc
  .tuple(
    fc.oneof(
      fc.constantFrom({ do: 'stop' }, { do: 'replace' }, { do: 'kill' }, { do: 'signal', signal: 'SIGINT' }),
      exactly({ do: fc.constant('freeze'), for: ms(100, 500) }),
    ),
    fc.oneof(
      exactly({ at: ms(50, 600) }),
      exactly({ inFlight: fc.integer({ min: 1, max: 3 }) }),
      exactly({ answered: fc.integer({ min: 1, max: 2 }) }),
    ),
    ms(50, 200),
  )
  .map(([action, when, after]) => ({ ...action, when, after }));

const experiments = exactly({
  worker: exactly({
    fixture: exactly({
      work: ms(60, 500),
      stagger: ms(100, 150),
      shutdown: fc.constantFrom('graceful', 'reject', 'abrupt', 'ignore'),
      crashAfter: maybe(fc.integer({ min: 1, max: 4 })),
      hangAfter: maybe(fc.integer({ min: 2, max: 8 })),
      memoryPerRequest: fc.constant('1MiB'),
      softLimit: maybe(fc.constant('2MiB')),
    }),
  }),
  supervisor: exactly({
    restart: exactly({
      when: fc.constantFrom('always', 'failure', 'never'),
      delay: ms(0, 600),
      limit: maybe(fc.nat(1)),
    }),
    stop: exactly({ grace: ms(50, 600) }),
    memory: maybe(fc.constant({ limit: '2MiB', source: 'reported' })),
  }),
  load: fc.oneof(
    exactly({ burst: fc.integer({ min: 1, max: 4 }), connections, timeout: ms(600, 1200) }),
    exactly({ requests: fc.integer({ min: 2, max: 4 }), interval: ms(150, 450), connections, timeout: ms(600, 1200) }),
  ),
  faults: fc.array(fault, { maxLength: 1 }),
});

/** All that a run says, apart from its times. Requests sent together may be read in any order, so they are sorted. */
function outcomeOf({ history, metrics, findings }) {
  const requests = [...history.requests].map((request) => {
    const { generation, fellTo } = request.outcome === 'answered' ? {} : explainLoss(request, history);
    const slot =
      request.plannedMs === history.all('phase-began')[request.phase].atMs ? `phase ${request.phase}` : request.id;
    return [slot, request.outcome, request.cause ?? request.status, generation?.number, fellTo].join(' ');
  });
  const counts = Object.entries(metrics).filter(([name]) => !/Ms$|Rss/.test(name));
  return { requests: requests.sort(), ...Object.fromEntries(counts), findings: codes({ findings }) };
}

/** Events are far enough apart if the outcome survives a small shift of every time, and a quick or slow start. */
async function isWellApart(settings, simulated) {
  const nudges = fc.sample(fc.integer({ min: -JITTER_MS, max: JITTER_MS }), {
    seed: SEED,
    numRuns: 400,
    unbiased: true,
  });
  for (let round = 0; round < 24; round++) {
    const text = JSON.stringify({ ...settings, sim: { startup: '' } }).replace(
      /"(\d+)ms"/g,
      (_, amount) => `"${Math.max(0, Number(amount) + nudges.pop())}ms"`,
    );
    const nudged = await simulate(text.replace('"startup":""', `"startup":"${STARTUPS[round % STARTUPS.length]}"`));
    if (nudged.verdict !== 'pass' || !isDeepStrictEqual(outcomeOf(nudged), outcomeOf(simulated))) return false;
  }
  return true;
}

/** Faults that fire at the very instant of a send or an answer, where only the order of events decides. */
const COINCIDING = [
  [{ do: 'stop' }, 'abrupt'],
  [{ do: 'replace' }, 'abrupt'],
  [{ do: 'replace' }, 'graceful'],
  [{ do: 'kill' }, 'graceful'],
  [{ do: 'signal', signal: 'SIGINT' }, 'abrupt'],
].map(([action, shutdown]) => ({
  worker: { fixture: { work: '300ms', shutdown } },
  // The first burst compiles the real worker's code, so that it reads the second at once.
  load: [{ burst: 1 }, { burst: 3, start: 'settled' }],
  faults: [{ ...action, when: { inFlight: 3 } }],
}));

const resultsDir = t.testdir();

/** False if the machine was too busy for a comparison. */
async function compareWorlds(t, settings, simulated) {
  const job = { experiment: experimentOf(settings), policy: { expectations: false, keepsMetrics: true } };
  const { history, result } = await run(job, { world: 'real', resultsDir });
  if (result.disturbance.state === 'disturbed' && skippedAsBusy(t)) return false;
  t.same(outcomeOf({ history, ...result }), outcomeOf(simulated), simulated.summary, { settings });
  return true;
}

t.setTimeout(120_000 + RUNS * 30_000);

t.test('events that coincide', async (t) => {
  for (const settings of COINCIDING) await compareWorlds(t, settings, await simulate(settings));
});

t.test('random experiments', { timeout: 60_000 + RUNS * 30_000 }, async (t) => {
  let [compared, disturbed] = [0, 0];
  for (const settings of fc.sample(experiments, { seed: SEED, numRuns: RUNS * 80, unbiased: true })) {
    const simulated = await simulate(settings);
    if (simulated.verdict !== 'pass' || !(await isWellApart(settings, simulated))) continue;
    if (await compareWorlds(t, settings, simulated)) compared++;
    else disturbed++;
    if (compared === RUNS || disturbed === RUNS) break;
  }
  const skip = disturbed === RUNS && `the machine was busy, and only ${compared} were compared`;
  t.equal(compared, RUNS, 'enough experiments were compared', { skip });
});
