import t from 'tap';
import { runDrill } from '#harness/commands/check/run-drill';
import { SUBJECTS } from '#harness/commands/check/subjects/index';
import { plain } from '#harness/commands/check/subjects/server/drills/plain';
import { ASSUMED_TIMINGS } from '#harness/commands/check/subjects/server/server-timings';
import { server } from '../support/cli.js';
import { check, drillsAs, skippedAsDisturbed } from '../support/recorded.js';

const misleading = (...args) => [process.execPath, server('misleading.mjs'), ...args];

for (const status of ['503', '429', '404'])
  t.test(
    `requests that are abandoned with ${status} fail the drill`,
    drillsAs(misleading('abandons', status), ['plain'], [0, 0], ['errors-while-draining']),
  );

t.test('a refusal that could pass for that of a late arrival is tried again with a later signal', async (t) => {
  const signals = [];
  const refused = { verdict: 'pass', findings: [], losses: [{ outcome: 'rejected', stage: 'read' }] };
  await runDrill(
    SUBJECTS.http,
    plain,
    { command: ['server'] },
    { ...ASSUMED_TIMINGS, byEvents: true },
    async ({ settings }) => {
      signals.push(settings.faults[0].after);
      return { result: { ...refused, disturbance: {} }, attempt: { objections: [] } };
    },
  );
  t.same(signals, [undefined, '75ms']);
});

t.test('a pass on a busy machine is repeated if its signal came late', async (t) => {
  const runsWith = async (signalMs, state) => {
    const signal = { atMs: signalMs };
    const history = {
      generations: [{ stopping: { reason: 'stop' }, signalsFor: { stop: [signal] } }],
      requests: [{ sentMs: 0, endedMs: 300 }],
    };
    const result = { verdict: 'pass', findings: [], losses: [], disturbance: { state } };
    let runs = 0;
    await runDrill(SUBJECTS.http, plain, { command: ['server'] }, ASSUMED_TIMINGS, async () => {
      runs++;
      return { result, history, attempt: { objections: [] } };
    });
    return runs;
  };
  t.same([await runsWith(250, 'disturbed'), await runsWith(100, 'disturbed'), await runsWith(250, 'calm')], [3, 1, 1]);
});

t.test('a slow clean-up gets the whole grace', drillsAs(misleading('cleans-up-slowly'), ['plain'], [6, 0], []));

t.test(
  'a server that ends its streams within the grace is not accused',
  drillsAs(misleading('ends-streams-late'), ['stream', '--stream', '/events'], [1, 0], []),
);

t.test('responses that may have been cut short are no evidence of a drain', async (t) => {
  const summary = await check(t.testdir(), ['--only', 'plain'], misleading('unframed'));
  if (skippedAsDisturbed(t, summary.reasons)) return;
  t.match(summary, { exitCode: 3, reasonCode: 'invalid-evidence', reason: /no length and no chunks/ });
});
