import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import t from 'tap';
import { withoutDefaults } from '#harness/judge/without-defaults';
import { schemaOf } from '#harness/kinds/experiment/parse';
import { SHIPPED_DIR, yamlFilesUnder } from '#harness/storage/files/catalog';
import { readExperimentFile } from '#harness/storage/files/read-experiment';
import { experimentOf } from '../support/experiment.js';

/** The definition, which parses the whole experiment for every key. Stored baselines were made with it. */
function byDefinition({ kind, settings }) {
  const asJson = (value) => JSON.parse(JSON.stringify(value ?? {}));
  const shaping = { ...settings, description: undefined, expect: undefined };
  const [full, short] = [asJson(shaping), asJson(shaping)];
  const prune = (node) => {
    if (Array.isArray(node)) return node.forEach(prune);
    if (typeof node !== 'object' || node === null) return;
    for (const [key, value] of Object.entries(node)) {
      delete node[key];
      if (isDeepStrictEqual(asJson(schemaOf(kind).safeParse(short).data), full)) continue;
      node[key] = value;
      prune(value);
    }
  };
  prune(short);
  return short;
}

const agrees = (experiment) => JSON.stringify(withoutDefaults(experiment)) === JSON.stringify(byDefinition(experiment));

t.test('every shipped experiment gives what the definition gives, in the same order', async (t) => {
  for (const file of yamlFilesUnder(SHIPPED_DIR)) t.ok(agrees(readExperimentFile(file)), file);
});

t.test('so do random ones', async (t) => {
  const one = fc.constantFrom;
  const some = (required, optional) => fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required) });
  const list = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
  const named = (value) => fc.dictionary(one('a', 'path', 'after'), value, { minKeys: 1 });
  const time = one('0', '1s');
  const texts = named(one('', 'x', { fromEnv: 'X' }));
  const phase = some(
    { burst: one(1, 2) },
    { after: time, path: one('/', '/a'), headers: texts, okStatus: one(200, [200], { min: 200, max: 299 }) },
  );
  const timing = { after: time, needsInFlight: fc.boolean(), replica: one(1) };
  const when = one({ at: '0' }, { log: 'x' }, { at: '1s', every: '1s', times: 2 });
  const fault = some({ do: one('stop', 'kill'), when }, timing);
  const deploy = some({ do: one('deploy'), when }, { to: one({}, { fixture: { work: '0' }, env: { A: 'b' } }) });
  const restart = some({}, { delay: one('0', ['0'], { initial: '1s', factor: 2 }), cleanExits: one([0], [], [1]) });
  const supervisor = some({}, { restart, liveness: one({}, { failures: 3 }, { failures: 1 }) });
  const shift = some({ from: one('2026-03-01'), days: one(1) }, { by: one('1h', '2h') });
  const sites = named(some({ messages: one(1), offset: one('+1') }, { shift, latency: time }));
  const settings = fc.oneof(
    some(
      { worker: some({ fixture: some({}, { work: time }) }, { env: texts }), load: fc.oneof(phase, list(phase)) },
      { supervisor, faults: fc.option(list(fc.oneof(fault, deploy))), sim: one({}, { expect: { sent: 1 } }) },
    ),
    some(
      {
        kind: one('jobs'),
        worker: one({ command: 'w' }),
        enqueue: one({ command: ['e'], items: ['a'] }),
        deadline: one('1s'),
      },
      { supervisor, services: named(one({ command: 's' }, { command: ['s'], ready: { log: 'up' } })) },
    ),
    some(
      { kind: one('queue'), sites },
      { consumer: some({}, { outages: list(some({ for: one('1s') }, { at: time })) }) },
    ),
    some({ kind: one('schedule'), year: one(2026), sites, schedule: one({ cron: '0 2 1 1 *' }) }, {}),
  );
  const disagreeing = fc.sample(settings, { seed: 13, numRuns: 200 }).filter((each) => !agrees(experimentOf(each)));
  t.same(disagreeing, []);
});
