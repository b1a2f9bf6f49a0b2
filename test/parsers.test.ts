/** Each parser of our own gives back what was written, and meets anything else with a message, never with a crash. */
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import t from 'tap';
import { applyOverrides, readOverride } from '#harness/core/config/overrides';
import { readYaml } from '#harness/core/config/yaml-source';
import { VERBS } from '#harness/core/history/events';
import { History } from '#harness/core/history/history';
import { BadInputError } from '#harness/core/primitives/bad-input';
import { valueAt, writeKeyPath } from '#harness/core/primitives/key-path';
import { judge } from '#harness/kinds/experiment/evaluate';
import { readExperimentFile } from '#harness/storage/files/read-experiment';
import { readHistory } from '#harness/storage/store/read-history';
import { findMarkers } from '#harness/teaching/lessons/markers';
import { readEffectLine } from '#harness/worlds/real/keeper/effect-line';
import { read } from './support/docs.js';
import { experimentOf, simulate } from './support/experiment.js';

const dir = t.testdir();
const holds = (title, ...parts) =>
  t.test(title, (t) =>
    t.resolves(
      fc.assert(
        fc.asyncProperty(...parts.slice(0, -1), async (...values) => parts.at(-1)(...values)),
        { seed: 9, numRuns: process.env.SOAK ? 5000 : 200 },
      ),
    ),
  );

async function isReadOrRefused(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof BadInputError)) throw error;
  }
  return true;
}

function saved(name, text) {
  // ext4 waits for the disk when a file is overwritten.
  rmSync(join(dir, name), { force: true });
  writeFileSync(join(dir, name), text);
  return join(dir, name);
}

const word = fc.stringMatching(/^[a-z][a-zA-Z]{0,6}$/);
const lineEnd = fc.constantFrom('\n', '\r\n');
const bom = fc.constantFrom('', '\uFEFF');
const PIECES = [
  '',
  ...':=[]{}-"\\#;&*$%,0 \t\n',
  `\${X}`,
  '{{ x }}',
  '-1',
  '1e9',
  '9'.repeat(30),
  'null',
  'constructor',
  '__proto__',
  'infinity',
  'İ',
];

/** The text with a few stretches, or whole values, replaced. */
const damaged = (text) =>
  fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...PIECES)), { minLength: 1, maxLength: 3 }).map((edits) =>
    edits.reduce((rest, [at, length, piece]) => {
      const tokens = rest.split(/\b/);
      return tokens.toSpliced(at % tokens.length, length, piece).join('');
    }, text),
  );

holds('an override lands at its path', fc.array(word, { minLength: 1, maxLength: 4 }), fc.string(), (path, value) => {
  const override = readOverride(`${writeKeyPath(path)}=${JSON.stringify(value)}`);
  return valueAt(applyOverrides(readYaml('{}', 'x'), [override]).value, path) === value;
});

const EXPERIMENT = 'experiments/shutdown/graceful-50ms.yaml';
holds('a damaged override', damaged('faults[0].when={inFlight: 3, after: 1s}'), (text) =>
  isReadOrRefused(() => readExperimentFile(saved('x.yaml', read(EXPERIMENT)), [readOverride(text)])),
);

for (const file of [EXPERIMENT, 'experiments/jobs/bullmq-frozen.yaml', 'experiments/deploys/deploy-bad-release.yaml'])
  holds(`a damaged ${file}`, damaged(read(file)), (text) =>
    isReadOrRefused(() => readExperimentFile(saved('x.yaml', text))),
  );

function supervisorFrom(name, text, service) {
  const supervisor = { from: { file: saved(name, text), service } };
  return readExperimentFile(
    saved('x.yaml', JSON.stringify({ worker: { command: 'x' }, supervisor, load: { burst: 1 } })),
  ).plan.supervisor;
}

for (const [name, service] of [
  ['api.service'],
  ['supervisord.conf'],
  ['compose.yaml', 'api'],
  ['deployment.yaml', 'app'],
  ['ecosystem.json5'],
]) {
  const clean = read(`test/support/configs/${name}`);
  holds(`a damaged ${name}`, damaged(clean), (text) => isReadOrRefused(() => supervisorFrom(name, text, service)));
}

const blanks = fc.constantFrom('', ' ', '\t');
holds(
  'a unit file means the same however it is laid out',
  fc.record({
    bom,
    lineEnd,
    blanks,
    minutes: fc.nat(99),
    seconds: fc.integer({ min: 1, max: 999 }),
    broken: fc.boolean(),
  }),
  ({ bom, lineEnd, blanks, minutes, seconds, broken }) => {
    const lines = [
      '[Service]',
      '; TimeoutStopSec=1',
      `${blanks}TimeoutStopSec${blanks}=${blanks}${minutes}min ${broken ? `\\${lineEnd}` : ''}${seconds}s`,
    ];
    return supervisorFrom('x.service', bom + lines.join(lineEnd)).stop.graceMs === (minutes * 60 + seconds) * 1000;
  },
);

const prose = fc.stringMatching(/^[a-zçİ .,]{0,12}$/).map((text) => `a${text}`);
holds(
  'markers are found where they were put',
  bom,
  lineEnd,
  fc.array(fc.tuple(prose, word, word, prose)),
  (bom, end, parts) => {
    const text =
      bom +
      parts
        .map(([before, name, metric, old]) => `${before}<!-- exitdrill ${name} ${metric} -->${old}<!-- /exitdrill -->`)
        .join(end);
    const found = findMarkers(text, 'x.md').markers.map(({ names, figures, from, to, place }) => [
      place.line,
      ...names,
      ...figures,
      text.slice(from, to),
    ]);
    return isDeepStrictEqual(
      found,
      parts.map(([, ...rest], index) => [index + 1, ...rest]),
    );
  },
);
holds(
  'a damaged lesson',
  damaged('`x` <!-- exitdrill a,b dropped real -->6<!-- /exitdrill -->\n> <!-- exitdrill a b --><!-- /exitdrill -->'),
  (text) => isReadOrRefused(() => findMarkers(text, 'x.md')),
);

const key = fc.stringMatching(/^[\wç/:.-]([\wç/:. -]{0,20}\w)?$/);
holds(
  'an effect is read as it was logged',
  fc.constantFrom(...VERBS),
  key,
  blanks,
  fc.constantFrom('', '\r'),
  (verb, key, blank, end) =>
    isDeepStrictEqual(readEffectLine(`${blank}${verb} ${blank}${key}${end}`, 0, String), {
      type: 'effect',
      atMs: 0,
      verb,
      key,
    }),
);
holds(
  'any other line is garbled, and only a blank one passed over',
  fc.string({ unit: 'binary' }),
  (line) => readEffectLine(line, 0, String)?.type === (line.trim() === '' ? undefined : 'garbled'),
);

const { events, metrics } = await simulate(read(EXPERIMENT));
const stored = events.map((event) => `${JSON.stringify(event)}\n`).join('');
const experiment = experimentOf(read(EXPERIMENT));

async function judgeStored(text) {
  const history = new History();
  await readHistory(saved('history.ndjson', text), (event) => history.add(event));
  return judge(experiment, history, { expectations: true });
}

holds('a history that is cut off anywhere is partial', fc.nat(stored.length - 2), async (length) => {
  const { verdict, ending } = await judgeStored(stored.slice(0, length));
  return verdict === 'inconclusive' && ending === 'cut-off';
});
holds('a history that an editor has saved', bom, lineEnd, async (bom, end) =>
  isDeepStrictEqual((await judgeStored(bom + stored.replaceAll('\n', end))).metrics, metrics),
);
holds('a damaged history', damaged(stored), (text) => isReadOrRefused(() => judgeStored(text)));
for (const field of ['"reason":"grace"', '"id":1'])
  t.test(`a history with other text in place of ${field} is refused`, (t) =>
    t.rejects(judgeStored(stored.replace(field, field.replace(/:.*/, ':"__proto__"'))), /is not an event/),
  );
