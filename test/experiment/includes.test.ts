import { join } from 'node:path';
import t from 'tap';
import { nameOf, yamlFilesUnder } from '#harness/storage/files/catalog';
import { readExperimentFile } from '#harness/storage/files/read-experiment';

const BASE =
  'description: base\nworker:\n  fixture: { work: 1s, stagger: 2s }\nload: [{ burst: 1 }, { burst: 2 }]\nexpect: { sent: 3 }\n';
const read = (t, files) => readExperimentFile(join(t.testdir(files), 'x.yaml'));

t.test('mappings merge, lists replace, and what an experiment expects is its own', async (t) => {
  const { settings } = read(t, {
    '_base.yaml': BASE,
    'x.yaml': 'include: _base.yaml\nworker: { fixture: { work: 3s } }\nload: [{ burst: 9 }]',
  });
  t.same(
    [
      settings.worker.fixture.work,
      settings.worker.fixture.stagger,
      settings.load.length,
      settings.expect,
      settings.description,
    ],
    ['3s', '2s', 1, undefined, undefined],
  );
  t.same(yamlFilesUnder(t.testdirName).map(nameOf), ['x']);
});

t.test('a problem is blamed on the file that has it', async (t) => {
  for (const [files, message] of [
    [
      { '_base.yaml': BASE.replace('2s', '2'), 'x.yaml': 'include: [_base.yaml]\nworker: { fixture: { work: 3s } }' },
      '_base.yaml:3: worker.fixture.stagger: 2 needs a unit',
    ],
    [{ 'x.yaml': 'kind: http\ninclude: nothing.yaml' }, 'x.yaml:2: include: "nothing.yaml" does not exist'],
    [
      { 'x.yaml': 'include: y.yaml', 'y.yaml': 'include: x.yaml' },
      'y.yaml:1: include: "x.yaml" leads back to this file',
    ],
  ]) {
    t.throws(() => read(t, files), { message }, message);
  }
});
