import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { planCheck } from '#harness/commands/check/plan';
import { runDrill } from '#harness/commands/check/run-drill';
import { SUBJECTS } from '#harness/commands/check/subjects/index';
import { ASSUMED_TIMINGS } from '#harness/commands/check/subjects/server/server-timings';
import { ROOT } from '../support/cli.js';

t.test('every drill is listed, under the name of its file', async (t) => {
  for (const [kind, { drills }] of Object.entries(SUBJECTS)) {
    const folder = join(ROOT, 'harness/commands/check/subjects', kind === 'http' ? 'server' : kind, 'drills');
    const files = readdirSync(folder).filter((file) => file.endsWith('.ts'));
    t.same([...drills.map(({ name }) => `${name}.ts`), 'index.ts'].sort(), files.sort());
  }
});

t.test('follow-ups build on the run that was kept, and only the first run is brief', async (t) => {
  const drill = {
    name: 'own',
    firstReadyTimeout: '1s',
    spec: ({ workMs }) => ({ readyTimeout: '9s', load: [{ burst: workMs }] }),
    followUps: [
      { when: () => true, change: { workMs: 2 }, keepsFirst: () => true },
      { when: ({ timings }) => timings.workMs === 2, change: { workMs: 3 } },
      { when: ({ timings }) => timings.workMs === 1, change: { workMs: 4 } },
    ],
  };
  const asked = [];
  const timings = { ...ASSUMED_TIMINGS, workMs: 1 };
  const { run } = await runDrill(SUBJECTS.http, drill, { command: ['server'] }, timings, async ({ settings }, once) =>
    asked.push(`${settings.load[0].burst} ${settings.worker.ready.timeout}${once ? ' once' : ''}`),
  );
  t.same([asked, run], [['1 1s once', '2 9s', '4 9s'], 3]);
});

t.test('a problem with a key is blamed on the option with the longest key that fits', async (t) => {
  const from = join(t.testdir({ 'compose.yaml': 'services: { a: { image: a } }' }), 'compose.yaml');
  t.throws(() => planCheck({ command: ['true'], from, service: '' }), { message: /^--service: / });
});
