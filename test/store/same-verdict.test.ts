/** `report` on stored runs gives the verdict, the reason and the findings of the command that made them. */
import fc from 'fast-check';
import t from 'tap';
import { exitdrillJson, project } from '../support/cli.js';

const experiments = fc.record({
  worker: fc.record({
    fixture: fc.record({ work: fc.constantFrom('20ms', '300ms'), shutdown: fc.constantFrom('graceful', 'abrupt') }),
  }),
  supervisor: fc.record({ stop: fc.record({ grace: fc.constantFrom('10ms', '1s') }) }),
  load: fc.constantFrom({ burst: 3 }, { rate: '20/s', duration: '1s' }),
  faults: fc.array(
    fc.record({
      do: fc.constantFrom('replace', 'kill', 'deploy'),
      when: fc.constantFrom({ inFlight: 1 }, { inFlight: 2 }, { answered: 2 }, { log: 'never said' }),
    }),
    { minLength: 1, maxLength: 2 },
  ),
  expect: fc.constantFrom({ dropped: 0 }, { sent: { min: 1 } }, { dropped: { max: 9 } }),
});

const COMMANDS = [
  'run x --sim',
  'run x --sim --strict',
  'accept x --sim --repeat 2',
  'tune x --sim --vary supervisor.stop.grace=1ms..4ms --goal dropped=0',
  'hunt x --sim --budget 600ms',
];

function outcomeOf({ exitCode, document: { verdict, reason, reasonCode, findings, runs } }) {
  const ofRuns = runs
    .filter(({ dir }) => dir)
    .map((run) => [run.name, run.verdict, run.reason, run.reasonCode, run.findings]);
  return { exitCode, verdict, reason, reasonCode, findings, ofRuns };
}

async function agrees(t, dir, args) {
  const made = outcomeOf(await exitdrillJson(dir, args));
  t.strictSame(outcomeOf(await exitdrillJson(dir, ['report'])), made, `${made.verdict}: ${made.reasonCode}`);
  return made;
}

const reasonCodes = new Set();
for (const [index, command] of COMMANDS.entries())
  t.test(command, async (t) => {
    const numRuns = process.env.SOAK ? 100 : 6;
    for (const experiment of fc.sample(experiments, { seed: index + 1, numRuns }))
      reasonCodes.add((await agrees(t, project(t, experiment), command.split(' '))).reasonCode);
  });

t.test('the samples had many outcomes', async (t) => t.ok(reasonCodes.size >= 6, [...reasonCodes].join()));

t.test('check', async (t) => {
  const args = ['check', '--only', 'plain,crash', '--', 'node', '-e'];
  const noDrain = "require('http').createServer((_, r) => setTimeout(() => r.end(), 200)).listen(process.env.PORT)";
  await agrees(t, t.testdir(), [...args, noDrain]);
  await agrees(t, t.testdir(), [...args.toSpliced(1, 0, '--ignore', 'in-flight-lost'), noDrain]);
  await agrees(t, t.testdir(), [...args, 'process.exit(3)']);
});
