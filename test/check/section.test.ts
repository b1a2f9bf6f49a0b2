import { join, relative } from 'node:path';
import t from 'tap';
import { planCheck } from '#harness/commands/check/plan';
import { nonDefaultSettings } from '#harness/judge/baseline/non-default-settings';
import { readCheckOptions } from '#harness/library/check-options';
import { readExperimentFile } from '#harness/storage/files/read-experiment';
import { storedText } from '#harness/storage/files/stored-experiment';
import { exitdrill, unwrapped } from '../support/cli.js';

const SERVER = 'worker: { command: [node, server.js] }\nload: { burst: 1 }\n';
const withSection = (...lines: string[]) => `${SERVER}check:\n${lines.map((line) => `  ${line}\n`).join('')}`;
const fileWith = (t, text: string) =>
  join(t.testdir({ 'api.yaml': text, 'api.service': '[Service]\nKillSignal=SIGINT\n' }), 'api.yaml');

t.test('gives options by their flags or by their names in the library, and a flag wins', async (t) => {
  const lines = ['only: [plain, routing-lag]', 'routing-lag: true', 'readyTimeout: 5s', 'signal: QUIT', 'grace: 3s'];
  const file = fileWith(t, withSection(...lines, 'headers: { A: a, B: { fromEnv: PATH } }', 'effects: true'));
  const experiment = readExperimentFile(file);
  const { target, drills } = planCheck({ command: [], experiment, grace: '7s', headers: ['C: c'] });
  t.same(
    drills.map(({ name }) => name),
    ['control', 'plain', 'routing-lag'],
  );
  t.has(target, { routingLag: '500ms', readyTimeout: '5s', effects: true, stop: { signal: 'SIGQUIT', graceMs: 7000 } });
  t.same(target.headers, ['A: a', 'B: {fromEnv: PATH}', 'C: c']);
  t.equal(planCheck(readCheckOptions({ experiment: file, effects: false }).request).target.effects, undefined);
});

t.test("a path starts from the file's folder", async (t) => {
  const file = fileWith(t, withSection('from: api.service'));
  const { target } = planCheck({ command: [], experiment: readExperimentFile(file) });
  t.same([target.from, target.stop.signal], [relative('.', join(file, '../api.service')), 'SIGINT']);
});

t.test('is no part of a run or of its baseline', async (t) => {
  const dir = t.testdir({ 'a.yaml': SERVER, 'b.yaml': withSection('grace: 1s', 'ignore: in-flight-lost') });
  const [without, given] = ['a.yaml', 'b.yaml'].map((file) => readExperimentFile(join(dir, file)));
  t.same(given.plan, without.plan);
  t.same(nonDefaultSettings(given, 'real'), nonDefaultSettings(without, 'real'));
  t.equal(storedText(given), storedText(without));
});

for (const [line, problem] of [
  ['only: [plian]', 'check.only: "plian" is not a drill. Did you mean "plain"?'],
  ['ignore: nothing', 'check.ignore: "nothing" is not a finding'],
  ['ready-timeout: 5', 'check.ready-timeout: 5 needs a unit'],
  ['ready_timeout: 5s', 'check.ready_timeout: is an unknown key. Did you mean "readyTimeout"?'],
  ['stream: events', 'check.stream: "events" does not fit'],
  ['signal: SIGINT', 'check.signal: is another name for stopSignal'],
  ['accept: true', 'check.accept: cannot be set under check'],
])
  t.test(`validate and check refuse ${line} at its line`, async (t) => {
    const dir = t.testdir({ 'api.yaml': withSection('stopSignal: SIGTERM', line) });
    for (const command of [['validate'], ['check', '--experiment']]) {
      const { exitCode, stderr } = await exitdrill(dir, [...command, 'api.yaml']);
      t.equal(exitCode, 2);
      t.match(unwrapped(stderr), `api.yaml:5: ${problem}`);
    }
  });
