import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { findImage } from '#harness/worlds/os/find-image';
import { tryWrappers } from '#harness/worlds/os/pid-namespace';
import { fixture } from '../support/check.js';
import { exitdrill, exitdrillJson, project, unwrapped } from '../support/cli.js';
import { experimentOf } from '../support/experiment.js';

const LOAD = { load: { burst: 1 } };

/** A project whose PATH has only these shell scripts. */
function withPrograms(t, worker, scripts = {}) {
  const bin = Object.fromEntries(Object.entries(scripts).map(([name, line]) => [name, `#!/bin/sh\n${line}\n`]));
  const dir = project(t, { worker, ...LOAD }, { bin });
  for (const name of Object.keys(bin)) chmodSync(join(dir, 'bin', name), 0o755);
  return [dir, { env: { PATH: join(dir, 'bin') } }];
}

const FORBIDDEN = { unshare: 'echo "unshare: unshare failed: Operation not permitted" >&2; exit 1' };

/** A docker command that has the image, and whose server has this component. */
const dockerOf = (component, security = 'name=rootless') => ({
  docker: `case $1 in image) echo '{}';; info) echo '["name=seccomp","${security}"]';; version) echo '${component}';; *) exit 125;; esac`,
});

for (const [what, worker, scripts, reason] of [
  ['no engine', { image: 'web' }, {}, /needs docker or podman, which is not installed/],
  [
    'an engine that is not running',
    { image: 'web' },
    { docker: 'echo "Cannot connect" >&2; exit 1' },
    /Cannot connect/,
  ],
  [
    'an old rootless Docker',
    { image: 'api' },
    dockerOf('Engine 29.4.1'),
    /rootless Docker 29.4.1 .* Upgrade to Docker 29.5/,
  ],
  ['no PID namespace', { command: fixture('in-flight-lost.mjs'), pid1: true }, FORBIDDEN, /not permitted/],
])
  t.test(`with ${what}, the experiment is skipped, and nothing passes`, async (t) => {
    const [dir, options] = withPrograms(t, worker, scripts);
    const { run, exitCode } = await exitdrillJson(dir, ['run'], options);
    t.match(run, { verdict: 'skipped', reasonCode: 'missing-program', reason });
    t.not(exitCode, 0);
  });

t.test('check lists the PID 1 drill as not tried where the system forbids it', async (t) => {
  const [dir, options] = withPrograms(t, {}, FORBIDDEN);
  const args = ['check', '--profile', 'docker', '--only', 'control', '--', ...fixture('in-flight-lost.mjs')];
  const { document } = await exitdrillJson(dir, args, options);
  t.match(
    document.notTried.join(),
    /the server as PID 1 of a container \(this system gives no PID namespace: .*not permitted/,
  );
});

t.test('which Docker shares the network', async (t) => {
  for (const [component, security, isFit] of [
    ['Engine 20.10.24+dfsg1', undefined, false],
    ['Engine 28.5.2', undefined, false],
    ['Engine 29.5.0', undefined, true],
    ['Engine 30.0.0', undefined, true],
    ['Engine 28.5.2', 'name=cgroupns', true],
    ['Podman Engine 4.3.1', undefined, true],
  ])
    await t.test(`${component}, ${security ?? 'rootless'}`, async (t) => {
      const [, { env }] = withPrograms(t, {}, dockerOf(component, security));
      t.intercept(process, 'env', { value: env });
      t.equal(findImage({ name: t.name }).whyUnfit === undefined, isFit);
    });
});

t.test('AppArmor is named where it is what restricts user namespaces', async (t) => {
  const said = 'unshare: write failed /proc/self/uid_map: Operation not permitted';
  const [, { env }] = withPrograms(t, {}, { unshare: `echo "${said}" >&2; exit 1` });
  t.intercept(process, 'env', { value: env });
  t.match(tryWrappers('1\n').whyNot, /permitted. AppArmor .* sysctl kernel.apparmor_restrict_unprivileged_userns=0/);
  t.same([tryWrappers('0\n').whyNot, tryWrappers('').whyNot], [said, said]);
});

t.test('a STOPSIGNAL that cannot be sent is named', async (t) => {
  const [dir, options] = withPrograms(t, { image: 'web' }, { podman: `echo '{"StopSignal":"SIGRTMIN+3"}'` });
  const { all, exitCode } = await exitdrill(dir, ['run'], options);
  t.match([exitCode, unwrapped(all)], [2, /worker.image: has STOPSIGNAL SIGRTMIN\+3.*supervisor.stop.signal/]);
});

t.test('bad input', async (t) => {
  const of = (settings) => () => experimentOf(JSON.stringify({ worker: { fixture: {} }, ...LOAD, ...settings }));
  t.throws(of({ worker: { image: '--privileged' } }), /an image's name/);
  t.throws(of({ worker: { image: 'web', command: ['node'] } }), /cannot stand beside command.*args/);
  t.throws(of({ services: { db: {} } }), /services.db.command: is missing.*image/);
});
