import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { stringify } from 'yaml';
import { readOverride } from '#harness/core/config/overrides';
import { amountOf, DURATION, RATE, readQuantity, SIZE, writeQuantity } from '#harness/core/primitives/units';
import { readExperimentFile } from '#harness/storage/files/read-experiment';
import { experimentOf } from '../support/experiment.js';

const BASE = 'worker:\n  fixture: {}\nload: { burst: 6 }\n';

function inputError(read) {
  try {
    read();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
  return 'accepted';
}

t.test('a mapping as a key, as in an unfilled template, is refused with no warning from Node', async (t) => {
  const warnings = t.capture(process, 'emitWarning');
  t.match(
    inputError(() => experimentOf(`${BASE}supervisor: {{ x }}`)),
    'supervisor.{ x }: is an unknown key',
  );
  t.equal(warnings().length, 0);
});

t.test('bad input names the file, line, key, value and fix', async (t) => {
  const cases = [
    [
      `${BASE}supervisor:\n  stop:\n    grace: 50`,
      'x.yaml:6: supervisor.stop.grace: 50 needs a unit. Write 50ms or 50s.',
    ],
    [
      `${BASE}supervisor:\n  stop: { grase: 1s }`,
      'x.yaml:5: supervisor.stop.grase: is an unknown key. Did you mean "grace"?',
    ],
    [
      `${BASE}supervisor:\n  stop: { signal: SIGTREM }`,
      'x.yaml:5: supervisor.stop.signal: "SIGTREM" is unknown. Did you mean "SIGTERM"?',
    ],
    [
      `${BASE}supervisor:\n  restart:\n    delay:\n      - 1s\n      - 2`,
      'x.yaml:8: supervisor.restart.delay[1]: 2 needs a unit.',
    ],
    [
      `${BASE}supervisor:\n  restart: { delay: { initial: 1s, facter: 2 } }`,
      'delay.facter: is an unknown key. Did you mean "factor"?',
    ],
    [`${BASE}supervisor:\n  memory: { limit: 512M }`, '"512M" has an unknown unit. Use one of: B, KiB, MiB, GiB.'],
    [`${BASE}deadline: 1,5s`, '"1,5s" has a comma.'],
    [`${BASE}deadline: -1s`, '"-1s" is negative.'],
    [`${BASE}expect: { droped: 0 }`, 'x.yaml:4: expect.droped: is an unknown key. Did you mean "dropped"?'],
    [`${BASE}expect: { dropped: { min: 2, max: 1 } }`, 'min 2 is over max 1.'],
    [`${BASE}expect: { findings: { present: [gaveup] } }`, '"gaveup" is unknown. Did you mean "gave-up"?'],
    [`${BASE}faults:\n  - { do: freeze, when: { at: 1s } }`, 'x.yaml:5: faults[0].do: "freeze" needs "for".'],
    [
      `${BASE}faults:\n  - { do: kill, when: { at: 1s, answered: 1 } }`,
      'faults[0].when: has at and answered. Keep one',
    ],
    [`${BASE}faults: { do: kill }`, 'x.yaml:4: faults: is a mapping. Write a list'],
    [`${BASE}version: 2`, 'upgrade exitdrill'],
    [`${BASE}load: { burst: 1 }`, 'x.yaml:4: is not valid YAML: Map keys must be unique. Keep one of the two.'],
    ['worker:\n\tfixture: {}', 'x.yaml:2: is not valid YAML: Tabs are not allowed as indentation. Indent with spaces.'],
    ['worker: { fixture: {} }', 'load: is missing.'],
    [`description:\u00A0Pasted\n${BASE}`, 'x.yaml:1: has a no-break space.'],
    ['worker: {}\nload: { burst: 1 }', 'x.yaml:1: worker: names nothing to run.'],
    [
      'worker: { fixture: {} }\nload: { rate: 5/s }',
      'x.yaml:2: load: has rate. Write {burst}, {requests, interval} or {rate, duration}.',
    ],
    ['worker: { fixture: {} }\nload: { burst: 1, start: 500 }', 'load.start: 500 needs a unit.'],
    ['worker: { fixture: {} }\nload: { burst: 1, start: redy }', 'Did you mean "ready"?'],
    ['worker: { fixture: {} }\nload: { burst: 1, path: "http://example.com/" }', 'requests go only to the worker'],
    [
      'worker: { fixture: {} }\nload: { burst: 1, headers: { A: "1\\r\\nB: 2" } }',
      'load.headers.A: "1\\r\\nB: 2" does not fit.',
    ],
    ['worker: { fixture: {} }\nload: { rate: 100000/s, duration: 1h }', 'over the limit of 10000000'],
    [
      'worker: { command: x }\nload: { burst: 1 }\nsupervisor: { memory: { limit: 1GiB, source: reported } }',
      'only the fixture reports',
    ],
  ];
  for (const [text, message] of cases) {
    const got = inputError(() => experimentOf(text));
    t.ok(got.startsWith('BadInputError') && got.includes(message), message, { got });
  }
});

t.test('every problem is reported at once, in the order of the file', async (t) => {
  const got = inputError(() => experimentOf('load: { burst: 0 }\nworker: { fixture: { work: 3 } }'));
  t.match(got, /x\.yaml:1: load\.burst.*\nx\.yaml:2: worker\.fixture\.work/);
});

t.test('a file as people save it means the same as a clean one', async (t) => {
  const clean = `${BASE}supervisor:\n  stop: { grace: 1500ms, signal: SIGINT }\n`;
  const variants = {
    'bom.yaml': `\uFEFF${clean}`,
    'crlf.yaml': clean.replaceAll('\n', '\r\n'),
    'cr.yaml': clean.replaceAll('\n', '\r'),
    'spaced.yaml': clean.replace('1500ms', '1.5 s'),
    'signal.yaml': clean.replace('SIGINT', 'int'),
    'quoted.yaml': clean.replace('6', '"6"'),
    'bare.yaml': `---\n${clean.replace(' {}', '')}faults:\n`,
  };
  const dir = t.testdir({ ...variants, 'utf16.yaml': Buffer.from(`\uFEFF${clean}`, 'utf16le') });
  const planOf = ({ worker, supervisor, load, faults }) => ({ worker, supervisor, load, faults });
  for (const name of Object.keys(variants))
    t.strictSame(planOf(readExperimentFile(join(dir, name))), planOf(experimentOf(clean)), name);
  t.match(
    inputError(() => readExperimentFile(join(dir, 'utf16.yaml'))),
    'is not UTF-8 text. Save it as UTF-8.',
  );
});

t.test('text that looks like a number stays as it was typed', async (t) => {
  const { worker } = experimentOf(
    'worker: { command: [app, 08, true], env: { VERSION: 1.10, NO: no } }\nload: { burst: 1 }',
  ).plan;
  t.strictSame([worker.program.command, worker.env], [['app', '08', 'true'], { VERSION: '1.10', NO: 'no' }]);
});

t.test('the resolved settings are valid input again, and mean the same', async (t) => {
  const { settings } = experimentOf(
    `${BASE}faults: [{ do: kill, when: { at: 1.5s, every: 1s, times: 2 } }]\nexpect: { gaveUp: false }`,
  );
  t.same(experimentOf(stringify(settings)).settings, settings);
});

t.test('--set', async (t) => {
  const dir = t.testdir({ 'x.yaml': 'worker: { fixture: { work: 1s } }\nload: [&same { burst: 6 }, *same]' });
  const read = (...set) =>
    readExperimentFile(
      join(dir, 'x.yaml'),
      set.map((one) => readOverride(one)),
    );
  t.equal(read('supervisor.stop.grace=2s').plan.supervisor.stop.graceMs, 2000, 'makes the sections that it needs');
  t.same(
    read('load[1].burst=2').plan.load.map(({ requests }) => requests),
    [6, 2],
    'leaves the other use of an alias alone',
  );
  t.equal(read('worker.fixture.work=').plan.worker.program.fixture.workMs, 0, 'removes a key');
  t.match(
    inputError(() => read('supervisor.stop.grace=2')),
    '--set supervisor.stop.grace=2: supervisor.stop.grace: 2 needs a unit',
  );
  t.match(
    inputError(() => read('superviser.stop.grace=2s')),
    '--set superviser.stop.grace=2s: superviser: is an unknown key',
  );
  t.match(
    inputError(() => read('load.burst=2')),
    'load is a list. Name an item, as in load[0].burst.',
  );
  t.match(
    inputError(() => read('grace')),
    'is not key.path=value',
  );
});

t.test('a quantity survives being written and read, and no text makes the reader throw', async (t) => {
  const dimensions = fc.constantFrom(DURATION, SIZE, RATE);
  const roundTrip = fc.property(
    dimensions,
    fc.nat(),
    (unit, amount) => amountOf(writeQuantity(amount, unit), unit) === amount,
  );
  const total = fc.property(dimensions, fc.string(), (unit, text) => {
    const reading = readQuantity(text, unit);
    return 'problem' in reading || reading.amount >= 0;
  });
  for (const property of [roundTrip, total]) t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 500 }));
});
