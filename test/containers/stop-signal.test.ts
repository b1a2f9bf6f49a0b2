import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { readExperimentObject } from '#harness/storage/files/read-experiment';
import { simulate } from '../support/experiment.js';

/** An engine whose images are named after their STOPSIGNAL. The image `plain` has none. */
const PODMAN = `#!/bin/sh\ncase $5 in plain) echo '{}';; *) echo '{"StopSignal":"'$5'"}';; esac\n`;

t.test("the replicas of a deploy get their own image's STOPSIGNAL", async (t) => {
  const dir = t.testdir({ podman: PODMAN });
  chmodSync(join(dir, 'podman'), 0o755);
  t.intercept(process, 'env', { value: { PATH: dir } });
  const signals = (image, to, supervisor = {}) => {
    const faults = [{ do: 'deploy', to, when: { at: '1s' } }];
    const { settings } = readExperimentObject({ worker: { image }, supervisor, load: { burst: 1 }, faults }, 'x', dir);
    return [settings.supervisor.stop.signal, settings.faults[0].to.stopSignal];
  };
  t.same(signals('plain', { image: 'QUIT' }), ['SIGTERM', 'SIGQUIT']);
  t.same(signals('QUIT', { image: 'plain' }), ['SIGQUIT', 'SIGTERM']);
  t.same(signals('QUIT', { command: ['serve'] }, { profile: 'pm2' }), ['SIGQUIT', 'SIGINT']);
  t.same(signals('QUIT', { image: 'SIGQUIT' }), ['SIGQUIT', undefined], 'the same signal adds no setting');
  t.same(signals('QUIT', { env: { A: 'b' } }), ['SIGQUIT', undefined]);
  t.same(signals('QUIT', { image: 'INT' }, { stop: { signal: 'SIGHUP' } }), ['SIGHUP', undefined]);
  t.same(signals('QUIT', { image: 'INT', stopSignal: 'SIGHUP' }), ['SIGQUIT', 'SIGHUP']);
});

t.test('to.stopSignal is what every stop of a new replica sends, unless the fault names another', async (t) => {
  const liveness = { http: '/health', interval: '100ms', timeout: '50ms', failures: 1 };
  for (const [later, expected, supervisor] of [
    [{ do: 'stop' }, 'SIGINT'],
    [{ do: 'replace' }, 'SIGINT'],
    [{ do: 'deploy' }, 'SIGINT'],
    [{ do: 'freeze', for: '1s' }, 'SIGINT', { liveness }],
    [{ do: 'stop', signal: 'SIGHUP' }, 'SIGHUP'],
  ]) {
    const { eventsOf } = await simulate({
      worker: { fixture: {} },
      supervisor,
      load: { rate: '5/s', duration: '4s' },
      faults: [
        { do: 'deploy', to: { stopSignal: 'SIGINT' }, when: { at: '500ms' } },
        { ...later, when: { at: '2s' } },
      ],
    });
    const stops = eventsOf('signalled').filter(({ reason }) => ['stop', 'replace', 'liveness'].includes(reason));
    t.same(
      stops.map(({ signal }) => signal),
      ['SIGTERM', expected],
      later.do,
    );
  }
});
