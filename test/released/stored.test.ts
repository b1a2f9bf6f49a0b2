/** The promise that whatever a release stored still opens whole. Fields and metrics may be added. */
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import t from 'tap';
import { rejudge } from '#harness/commands/run/rejudge';
import { findRun } from '#harness/storage/store/find';
import { unzip } from '../../fixtures/job-service/drill/archive.mjs';
import { codes, exitdrill, exitdrillJson } from '../support/cli.js';
import { PERIOD, serviceFolder } from '../support/job-service.js';
import { copyOfProject, V1, V1_LATER } from './project.js';

const read = (...path) => readFileSync(join(...path), 'utf8');
const judgedIn = (release) => JSON.parse(read(release, 'judged.json'));

for (const release of [V1, V1_LATER]) {
  t.test(`${basename(release)}: experiments of every kind are valid`, async (t) => {
    t.match(await exitdrill(copyOfProject(t, release), ['validate']), { exitCode: 0, stderr: /^$/ });
  });

  t.test(`${basename(release)}: stored runs are judged as they were`, async (t) => {
    const dir = copyOfProject(t, release);
    const judged = judgedIn(release);
    t.same(readdirSync(join(dir, 'results/runs')).sort(), Object.keys(judged));
    for (const [folder, { findings, missed, ...fields }] of Object.entries(judged)) {
      const { result: run } = await rejudge(findRun(join(dir, 'results/runs', folder), dir));
      t.hasStrict(run, fields, folder);
      t.same([codes(run), run.missed.map(({ key }) => key)], [findings, missed], 'with the same findings and misses');
    }
  });

  t.test(`${basename(release)}: the job service resumes paused jobs, and has its routes`, async (t) => {
    const folder = serviceFolder(t);
    cpSync(join(release, 'job-service'), folder.data, { recursive: true });
    const service = await folder.start();
    const { fields, routes } = JSON.parse(read(V1, 'job-service.json'));

    const outputs = [];
    for (const id of [1, 2]) {
      const job = await service.call('GET', `/jobs/${id}`);
      t.hasStrict(job, { state: 'paused', progress: 25, total: 60 });
      t.hasProps(job, fields);
      await service.call('POST', `/jobs/${id}/resume`, {});
      outputs.push(await service.download(await service.reaches(id, ({ state }) => state === 'done')));
    }
    const workbook = (await unzip(outputs[1])).map(({ content }) => content).join();
    const numbers = Array.from({ length: 60 }, (_, index) => `F-${String(index + 1).padStart(5, '0')}`);
    for (const text of [String(outputs[0]), workbook])
      t.same(text.match(/F-\d{5}/g), numbers, 'each invoice once, in order');
    t.equal(folder.logged('start'), 2 * 35, 'and only the rest was worked on');

    for (const [route, status] of Object.entries(routes)) {
      const [method, path] = route.split(' ');
      const body =
        method === 'POST' ? JSON.stringify({ period: PERIOD, type: path === '/jobs' ? 'mail' : undefined }) : undefined;
      const response = await fetch(service.url + path, {
        method,
        body,
        headers: { 'content-type': 'application/json' },
      });
      await response.arrayBuffer();
      t.equal(response.status, status, route);
    }
  });
}

t.test('the two shards add up', async (t) => {
  const dir = copyOfProject(t);
  const judged = judgedIn(V1);
  const shards = Object.keys(judged).filter((folder) => judged[folder].suite?.shard);
  const { document } = await exitdrillJson(dir, ['report', ...shards.map((folder) => join('results/runs', folder))]);
  t.same([document.verdict, document.runs.length], ['pass', 2]);
});

t.test('simulated baselines are current, and match', async (t) => {
  const args = ['run', 'web', 'rollout', 'queue', 'nightly', '--sim', '--require-baseline'];
  const { exitCode, document } = await exitdrillJson(copyOfProject(t), args);
  t.same(
    [exitCode, document.runs.map(({ baseline }) => [baseline.state, baseline.differences])],
    [0, Array(4).fill(['current', []])],
  );
});

t.test('real baselines are current', async (t) => {
  const { document } = await exitdrillJson(copyOfProject(t), ['run', 'web', 'spool', '--runner', 'ci']);
  t.same(
    document.runs.map(({ baseline }) => baseline.state),
    ['current', 'current'],
  );
});

t.test('accepting over a baseline digests its query strings, and keeps the ranges', async (t) => {
  const dir = copyOfProject(t);
  const baseline = () => JSON.parse(read(dir, 'results/baselines/web.json'));
  const before = baseline();
  await exitdrill(dir, ['accept', 'web', '--sim']);
  t.equal(before.simulated.settings['load.path'], '/search?token=abc123');
  t.match(baseline().simulated.settings['load.path'], /^\/search\?digest \w+$/);
  t.same(baseline().real.runners, before.real.runners);
});

t.test('a lesson with every form of marker is filled in as it was', async (t) => {
  const dir = copyOfProject(t);
  const lesson = read(dir, 'lesson.md');
  writeFileSync(join(dir, 'lesson.md'), lesson.replace(/(<!-- exitdrill .*?-->).*?(?=<!-- \/exitdrill)/gs, '$1?'));
  t.match(await exitdrill(dir, ['lessons', 'lesson.md']), { exitCode: 0, stdout: /Wrote lesson\.md/ });
  t.equal(read(dir, 'lesson.md'), lesson);
  t.match(read(dir, 'lesson.web.svg'), /^<svg /);
});

t.test('baselines under a profile, with digests of secrets, are current, and match', async (t) => {
  const dir = copyOfProject(t, V1_LATER);
  const args = ['run', 'docker', 'kubernetes', 'systemd', '--sim', '--require-baseline'];
  const { exitCode, document } = await exitdrillJson(dir, args);
  t.same(
    [exitCode, document.runs.map(({ baseline }) => [baseline.state, baseline.differences])],
    [0, Array(3).fill(['current', []])],
  );
});

t.test('a report of all that a release stored reads every run', async (t) => {
  const { document } = await exitdrillJson(copyOfProject(t, V1_LATER), ['report', 'results/runs']);
  t.hasStrict(Object.fromEntries(document.runs.map(({ name, verdict }) => [name, verdict])), {
    docker: 'pass',
    orders: 'pass',
    h2c: 'pass',
    'no-db': 'error',
    'slow-once': 'inconclusive',
  });
  t.notMatch(JSON.stringify(document), 'unreadable-run');
});
