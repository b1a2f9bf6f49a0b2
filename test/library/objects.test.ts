import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import t from 'tap';
import { acceptExperiment, assertPassed, BadInputError, loadExperiment, runExperiment } from '#harness/index';
import { exitdrill, exitdrillJson, ROOT } from '../support/cli.js';

const deploy = () => ({
  worker: { fixture: { work: '300ms', shutdown: 'graceful' } },
  supervisor: { stop: { grace: '50ms' } },
  load: { burst: 6 },
  faults: [{ do: 'stop', when: { inFlight: 6 } }],
  expect: { dropped: 0 },
});
const simulated = (dir, options = {}) => ({ world: 'simulated', resultsDir: join(dir, 'results'), ...options });
const stored = ({ dir }) => readFileSync(join(dir, 'experiment.yaml'), 'utf8');
const frozen = (value) => {
  if (typeof value === 'object' && value) for (const inner of Object.values(Object.freeze(value))) frozen(inner);
  return value;
};

t.test('an object runs as its file does, and can be judged again', async (t) => {
  const dir = t.testdir({ 'a b.yaml': JSON.stringify(deploy()) });
  const url = pathToFileURL(join(dir, 'a b.yaml'));
  const options = simulated(dir, { set: ['load.burst=8'] });
  const result = await runExperiment(frozen(deploy()), options);
  t.match(result, { name: 'experiment', verdict: 'fail', file: undefined, suite: { overrides: ['load.burst=8'] } });
  const sources = [url, url.href, await loadExperiment(deploy(), options), runInNewContext(`(${deploy})()`)];
  for (const source of sources) {
    const other = await runExperiment(source, options);
    t.same([stored(other), other.metrics], [stored(result), result.metrics]);
  }
  const { run } = await exitdrillJson(dir, ['report', result.dir]);
  t.same([run.verdict, run.reason, run.metrics], [result.verdict, result.reason, result.metrics]);
});

t.test('include and from start in dir; undefined is absent, and null removes', async (t) => {
  const dir = t.testdir({
    '_base.yaml': JSON.stringify({ ...deploy(), deadline: '9s' }),
    'api.service': readFileSync(join(ROOT, 'test/support/configs/api.service')),
  });
  const object = frozen({
    include: [undefined, '_base.yaml'],
    load: { burst: undefined },
    deadline: null,
    supervisor: { from: 'api.service' },
  });
  const result = await runExperiment(object, simulated(dir, { name: 'mine', dir: pathToFileURL(dir) }));
  t.match(result, { name: 'mine', metrics: { sent: 6 }, imported: { profile: 'systemd' } });
  t.match(basename(result.dir), /Z-mine-/);
  t.notMatch(stored(result), 'deadline: 9s');
});

t.test('an object is held to the baseline of its name', async (t) => {
  const dir = t.testdir();
  mkdirSync(join(dir, 'experiments'));
  writeFileSync(join(dir, 'experiments/mine.yaml'), JSON.stringify({ ...deploy(), expect: undefined }));
  await exitdrill(dir, ['accept', '--sim', 'mine']);
  const run = (name) =>
    runExperiment({ include: 'experiments/mine.yaml' }, simulated(dir, { name, dir, requireBaseline: true }));
  t.same([(await run('mine')).verdict, (await run('other')).reasonCode], ['pass', 'baseline-required']);
});

t.test('an object can be accepted, and its baseline is no orphan of the suite', async (t) => {
  const object = { ...deploy(), expect: undefined };
  const dir = t.testdir({ experiments: { 'x.yaml': JSON.stringify(object) } });
  const options = simulated(dir, { name: 'mine' });
  t.match(await runExperiment(object, options), { verdict: 'fail', baseline: { notices: [/`acceptExperiment`/] } });

  const accepted = await acceptExperiment(object, { ...options, repeat: 2 });
  t.match(accepted, { verdict: 'pass', changed: true, file: join(dir, 'results/baselines/library/mine.json') });
  t.equal(accepted.runs.length, 2);
  t.equal((await runExperiment(object, { ...options, strict: true })).verdict, 'pass');
  const changed = await runExperiment({ ...object, load: { burst: 7 } }, options);
  t.equal(changed.reasonCode, 'regression');
  t.throws(() => assertPassed(changed), /the baseline was made with other settings \(load\.burst was 6, is now 7\)/);
  await exitdrill(dir, ['accept', '--sim']);
  t.equal((await exitdrill(dir, ['run', '--sim', '--strict'])).exitCode, 0);

  const refused = await acceptExperiment(deploy(), options);
  t.throws(() => assertPassed(refused), /FAIL mine: dropped was 6, expected 0/);
  await t.rejects(acceptExperiment(object, simulated(dir)), /name: is missing/);
  await t.rejects(acceptExperiment(object, { ...options, repeat: 0 }), /repeat: .*a whole number from 1/);
});

t.test('bad input names the key, the cause and the fix', async (t) => {
  const withBody = (body) => ({ ...deploy(), load: { burst: 1, body } });
  const nested = (levels, wrap) => Array.from({ length: levels }).reduce(wrap, 'x');
  const cycle = deploy();
  cycle.worker.env = cycle;
  const handle = await loadExperiment(deploy());
  const resultsDir = t.testdir();
  for (const [source, options, message] of [
    [undefined, {}, /^experiment: is undefined\. Give a plain object/],
    [null, {}, /^experiment: is null\. Give/],
    [7, {}, /^experiment: is the number 7\. Give/],
    [[deploy()], {}, /^experiment: is an array\. Give/],
    [deploy, {}, /^experiment: is a function\. Give/],
    [new Map(), {}, /^experiment: is an instance of Map\. Give/],
    [Promise.resolve(handle), {}, /Await it/],
    [new URL('data:,x.yaml'), {}, /^experiment: is a URL that names no file/],
    ['a\0.yaml', {}, /NUL/],
    [{}, {}, /^experiment: worker: is missing/],
    [{ ...deploy(), lod: {} }, { name: 'mine' }, /^mine: lod: is an unknown key\. Did you mean "load"\?$/],
    [{ ...deploy(), name: 'x' }, {}, /^name: is an option.*second argument/],
    [{ include: 'none.yaml' }, {}, /include: "none.yaml" does not exist.*the option dir/],
    [withBody(() => {}), {}, /load\.body: is a function.*Call it/],
    [withBody(1n), {}, /load\.body: is a BigInt.*ordinary number/],
    [withBody(Number.NaN), {}, /load\.body: is NaN/],
    [withBody(Symbol('x')), {}, /load\.body: is a symbol/],
    [withBody(pathToFileURL('x')), {}, /load\.body: is an instance of URL.*fileURLToPath/],
    [cycle, {}, /worker\.env: leads back.*Remove the cycle/],
    [withBody('x'.repeat(2 ** 20)), {}, /load\.body: .*limit of 1 MiB/],
    [withBody(nested(50, (inner) => [inner, inner])), {}, /limit of 1 MiB/],
    [withBody(nested(100_000, (inner) => [inner])), {}, /limit of 64 levels/],
    [withBody(new Array(2 ** 31)), {}, /load\.body: .*limit of 2000 items/],
    [deploy(), null, /^options: is null/],
    [deploy(), { name: '../up' }, /^name: .*letters, digits and hyphens/],
    [deploy(), { name: 'x'.repeat(300) }, /^name: .*200 bytes/],
    [deploy(), { dir: join(ROOT, 'Makefile/x') }, /^dir: .* is not a folder/],
    [deploy(), { set: 'load.burst=2' }, /^set: .*an array of strings/],
    [deploy(), { world: 'sim' }, /^world: .*"real" or "simulated"/],
    [deploy(), { strickt: true }, /^strickt: is not an option of a run\. Did you mean "strict"\?$/],
    [handle, { results: 'out' }, /^results: is not an option of a run\. Did you mean "resultsDir"\?$/],
    ['abrupt', { name: 'x' }, /^name: is for an experiment given as an object/],
    [handle, { set: ['load.burst=2'] }, /^set: .*Give it to loadExperiment/],
  ]) {
    const error = await runExperiment(source, options && simulated(resultsDir, options)).catch((error) => error);
    t.match([error instanceof BadInputError, error.message], [true, message], String(message));
  }
});
