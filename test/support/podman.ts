/** Rootless podman with a store of its own, and images made on the spot. */
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa, execaSync } from 'execa';
import { findProgram } from '#harness/worlds/os/programs';
import { ROOT } from './cli.js';

/** .ci/install makes this user. */
const USER = 'exitdrill-test';
const isRoot = process.getuid() === 0;
const AS_USER = isRoot ? ['setpriv', `--reuid=${USER}`, `--regid=${USER}`, '--clear-groups'] : [];

export function whyNoPodman() {
  const missing = ['podman', 'runc', 'newuidmap', 'busybox'].find((program) => !findProgram(program));
  if (missing) return `${missing} is not installed`;
  return isRoot && execaSync({ reject: false })`id ${USER}`.failed ? `there is no user ${USER}` : false;
}

/**
 * These settings work with no systemd, no delegated cgroup and no FUSE. vfs copies the whole image for each layer and
 * each container, so Node, which would be 95% of it, is mounted.
 */
const configWith = (node: string) => ({
  'containers.conf': `[engine]\nruntime="runc"\ncgroup_manager="cgroupfs"\nevents_logger="file"
[containers]\nvolumes=["${node}:/bin/node:ro"]\n`,
  'storage.conf': '[storage]\ndriver="vfs"\n',
});

/** Everything is copied into one folder, since the user may not be able to reach the checkout, or this Node. */
export async function openPodman(t) {
  const home = mkdtempSync(join(tmpdir(), 'podman-'));
  const at = (...path) => join(home, ...path);
  for (const folder of ['run', 'tmp', 'work', '.config/containers']) mkdirSync(at(folder), { recursive: true });
  for (const [file, text] of Object.entries(configWith(at('root/bin/node'))))
    writeFileSync(at('.config/containers', file), text);
  for (const path of ['package.json', 'dist/bin']) cpSync(join(ROOT, path), at('exitdrill', path), { recursive: true });
  makeRoot(at('root'));
  if (isRoot) await execa`chown -R ${USER}: ${home}`;

  const env = { HOME: home, XDG_RUNTIME_DIR: at('run'), TMPDIR: at('tmp'), PATH: '/usr/bin:/usr/local/bin:/usr/sbin' };
  const asUser = (argv, options = {}) => {
    const [file, ...args] = [...AS_USER, ...argv];
    return execa(file, args, { cwd: at('work'), extendEnv: false, ...options, env: { ...env, ...options.env } });
  };
  const podman = async (...args) => (await asUser(['podman', ...args])).stdout;
  t.teardown(async () => {
    await podman('rm', '--all', '--force', '--time=0');
    await podman('rmi', '--all', '--force');
    // Ends the process that holds podman's user namespace open.
    await podman('system', 'migrate');
    rmSync(home, { recursive: true, force: true });
  });
  await asUser(['sh', '-c', 'tar -C ../root --exclude=./bin/node -c . | podman import --quiet - base']);

  const exitdrill = (args, options = {}) =>
    asUser([at('root/bin/node'), at('exitdrill/dist/bin/exitdrill.js'), ...args], {
      reject: false,
      all: true,
      ...options,
    });
  return {
    at,
    env,
    asUser,
    podman,
    exitdrill,
    /** Makes an image of the base with these Dockerfile instructions. */
    async image(name, ...instructions) {
      writeFileSync(at('work/Dockerfile'), ['FROM base', 'ENV PATH=/bin', 'WORKDIR /app', ...instructions].join('\n'));
      await podman('build', '--quiet', '--network=none', '--format=docker', '--pull=never', '--tag', name, '.');
    },
    experiment(settings) {
      writeFileSync(at('work/x.yaml'), JSON.stringify(settings));
      return 'x.yaml';
    },
    async json([command, ...args], options) {
      const { stdout, exitCode } = await exitdrill([command, '--json', ...args], options);
      const document = JSON.parse(stdout);
      return { ...document, exitCode, run: document.runs?.[0] };
    },
    read: (...path) => readFileSync(at('work', ...path), 'utf8'),
  };
}

/** busybox, Node and the test servers. */
function makeRoot(root) {
  const copy = (from, to = from) => {
    mkdirSync(dirname(join(root, to)), { recursive: true });
    cpSync(from, join(root, to), { recursive: true, dereference: true });
  };
  const programs = { node: process.execPath, busybox: findProgram('busybox') };
  for (const [name, path] of Object.entries(programs)) {
    copy(path, `bin/${name}`);
    for (const [library] of execaSync({ reject: false })`ldd ${path}`.stdout.matchAll(/\/\S+/g)) copy(library);
  }
  for (const name of ['sh', 'sleep', 'rm']) symlinkSync('busybox', join(root, 'bin', name));
  for (const folder of ['fixtures/servers', 'test/support/servers']) copy(join(ROOT, folder), `app/${folder}`);
  mkdirSync(join(root, 'tmp'));
  chmodSync(join(root, 'tmp'), 0o777);
}
