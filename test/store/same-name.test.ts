import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exitdrill, exitdrillJson, unwrapped } from '../support/cli.js';

const api = (more = {}) => ({ 'api.yaml': JSON.stringify({ worker: { fixture: {} }, load: { burst: 1 }, ...more }) });

t.test(
  'a file neither reads nor overwrites the baseline of another of its name, but keeps its own when moved',
  async (t) => {
    const dir = t.testdir({ '.git': {}, a: api(), b: api({ load: { burst: 2 } }) });
    const read = () => readFileSync(join(dir, 'results/baselines/api.json'), 'utf8');
    t.match(
      unwrapped((await exitdrill(dir, ['run', '--sim', 'a/api.yaml'])).stdout),
      'exitdrill accept a/api.yaml --sim',
    );
    await exitdrill(dir, ['accept', '--sim', 'a/api.yaml']);
    const accepted = read();

    const { exitCode, stderr } = await exitdrill(dir, ['accept', '--sim', 'b/api.yaml']);
    t.same([exitCode, read()], [2, accepted]);
    t.match(
      unwrapped(stderr),
      'b/api.yaml: has the same name as a/api.yaml, whose baseline is results/baselines/api.json',
    );
    const stateIn = async (folder) =>
      (await exitdrillJson(join(dir, folder), ['run', '--sim', 'api.yaml', '--results', '../results'])).run.baseline
        .state;
    t.same([await stateIn('a'), await stateIn('b')], ['current', 'missing']);

    renameSync(join(dir, 'a'), join(dir, 'moved'));
    t.equal((await exitdrill(dir, ['run', '--sim', '--strict', 'moved/api.yaml'])).exitCode, 0);
  },
);

t.test('in a pipeline, a pass of one file is no retry of another of its name', async (t) => {
  const dir = t.testdir({ a: api({ expect: { answered: 5 } }), b: api() });
  const options = { env: { EXITDRILL_PIPELINE: '1' } };
  for (const file of ['a/api.yaml', 'b/api.yaml']) await exitdrill(dir, ['run', '--sim', file], options);
  const { document } = await exitdrillJson(dir, ['report'], options);
  t.same([document.verdict, document.runs.map(({ file }) => file)], ['fail', ['a/api.yaml', 'b/api.yaml']]);
});

t.test('in a pipeline, the check of one program is no retry of the check of another', async (t) => {
  const dir = t.testdir();
  const options = { env: { EXITDRILL_PIPELINE: '1' } };
  for (const script of ['exit 1', 'echo done >{dir}/out'])
    await exitdrill(dir, ['check', '--batch', '--only', 'control', '--', 'sh', '-c', script], options);
  const { document } = await exitdrillJson(dir, ['report'], options);
  t.equal(document.runs.length, 2);
  t.not(document.verdict, 'pass');
});

t.test('in a pipeline, a check is a retry of another only if it has the same options', async (t) => {
  const dir = t.testdir();
  const options = { env: { EXITDRILL_PIPELINE: '1' } };
  const script = 'echo done >{dir}/out; exit $CODE';
  for (const code of [1, 0, 0])
    await exitdrill(
      dir,
      ['check', '--batch', '--only', 'control', '--env', `CODE=${code}`, '--', 'sh', '-c', script],
      options,
    );
  const { document } = await exitdrillJson(dir, ['report'], options);
  t.equal(document.runs.length, 2);
  t.not(document.verdict, 'pass');
});
