import { chmodSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Signal } from '../../../core/primitives/signals.js';
import {
  type EngineCommand,
  engineArgv,
  engineCommand,
  removeContainers,
  runLabelOf,
} from '../../os/container-engine.js';
import { isNestedPid1 } from '../../os/pid-namespace.js';
import { readProc, readStat } from '../../os/proc.js';
import type { ProcessTree } from '../../os/process-tree.js';
import { monotonicMs } from '../clock.js';
import type { KeeperSetup, Launch, Role } from './messages.js';
import { effectsFileOf } from './messages.js';
import { type LaunchedPid1, pollWhileRunning } from './pid1.js';
import type { Spawner } from './spawner.js';

const INSPECT_GAP_MS = 20;
const EXIT_POLL_MS = 5;
/** Outside the scratch folder, which only the container's root can enter. */
const EFFECTS_IN_CONTAINER = '/exitdrill-effects';

type ImageLaunch = Launch & Required<Pick<Launch, 'image'>>;

/**
 * The containers of one run. Each replica and each service has one, which a restart starts again, so that its files last
 * as they do under `docker restart`.
 */
export class Containers {
  readonly #setup: KeeperSetup;
  readonly #spawn: Spawner;
  readonly #tree: ProcessTree;
  readonly #created = new Set<string>();
  /** An image that has had the scratch folder. */
  #withScratch: ImageLaunch['image'] | undefined;
  /** A container that is removed while its engine is making it would be left behind. */
  readonly #starting = new Set<Promise<unknown>>();

  constructor(setup: KeeperSetup, spawn: Spawner, tree: ProcessTree) {
    this.#setup = setup;
    this.#spawn = spawn;
    this.#tree = tree;
  }

  /** Calls `failed`, before the exit is known, if the engine could not start the container. */
  start(launch: ImageLaunch, generation: number, role: Role, failed: (said: string) => void): LaunchedPid1 {
    const { envMarker, env } = this.#setup;
    const { engine } = launch.image;
    const command = engineCommand(engine, envMarker, env);
    const name = `${basename(this.#setup.scratchDir)}-${role.service ?? role.replica}`;
    const args = this.#created.has(name) ? ['start', '--attach', name] : this.#runArgs(name, launch);
    this.#created.add(name);
    const secrets = Object.entries(launch.env).filter(([, value]) => this.#isSecret(value));
    const client = this.#spawn(
      { argv: engineArgv(engine, envMarker, args), cwd: launch.cwd, env: Object.fromEntries(secrets) },
      generation,
      { service: role.service, untracked: true },
    );

    const running = pollWhileRunning(client, INSPECT_GAP_MS, () => runningContainer(command, name));
    this.#starting.add(running);
    const found = running.then((container) => {
      this.#starting.delete(running);
      if (!container || !isPid1Of(container)) return undefined;
      this.#tree.adoptRunning(container.pid, generation);
      return container.pid;
    });
    // The engine reports an exit a few hundred milliseconds after it.
    const exitedMs = found.then((pid) =>
      pid === undefined
        ? undefined
        : pollWhileRunning(client, EXIT_POLL_MS, () => (hasExited(pid) ? monotonicMs() : undefined)),
    );
    const ended = client.ended.then(async (end) => {
      if (typeof end === 'string') return end;
      if (!(await running) && ENGINE_FAILURES.includes(end.code)) failed(client.lastOutput?.() ?? '');
      return { ...end, atMs: (await exitedMs) ?? end.atMs };
    });
    const relay = async (signal: Signal): Promise<boolean> =>
      (await command('kill', '--signal', signal, name)) !== undefined;
    return { pid: client.pid, ended, found, relay };
  }

  async removeAll(): Promise<void> {
    const { engines, envMarker, env } = this.#setup;
    await Promise.all(this.#starting);
    for (const engine of this.#created.size > 0 ? engines : [])
      if (!(await removeContainers(engine, envMarker, env))) throw new Error(`${engine} could not remove a container.`);
  }

  /** What a container wrote may belong to a user whose files only a container can remove. */
  async emptyScratch(): Promise<void> {
    const { envMarker, env, scratchDir } = this.#setup;
    if (!this.#withScratch) return;
    const { engine, name } = this.#withScratch;
    const options = ['--rm', '--pull=never', '--network=none', '--user=0', `--label=${runLabelOf(envMarker)}`];
    const paths = readdirSync(scratchDir).map((entry) => join(scratchDir, entry));
    await engineCommand(engine, envMarker, env)(
      'run',
      ...options,
      `--volume=${scratchDir}:${scratchDir}`,
      '--entrypoint=rm',
      name,
      '-rf',
      ...paths,
    );
  }

  /** The host's network is used, since a published port accepts connections even while nothing listens behind it. */
  #runArgs(name: string, { image, argv, env, pid1 }: ImageLaunch): string[] {
    const { envMarker, scratchDir, effects } = this.#setup;
    const { EXITDRILL_DIR, ...own } = env;
    const usesDir = [...argv, ...Object.values(own)].some((text) => text.includes(scratchDir));
    if (usesDir) this.#withScratch = image;
    if (effects) chmodSync(effectsFileOf(this.#setup), 0o666);
    return [
      'run',
      `--name=${name}`,
      `--label=${runLabelOf(envMarker)}`,
      '--pull=never',
      '--network=host',
      '--stop-timeout=0',
      ...(pid1 === false ? ['--init'] : []),
      ...(usesDir ? [`--volume=${scratchDir}:${scratchDir}`, `--env=EXITDRILL_DIR=${scratchDir}`] : []),
      ...(effects
        ? [
            `--volume=${effectsFileOf(this.#setup)}:${EFFECTS_IN_CONTAINER}`,
            `--env=EXITDRILL_EFFECTS=${EFFECTS_IN_CONTAINER}`,
          ]
        : []),
      // A secret goes through the engine's environment, since anyone can read a command line.
      ...Object.entries(own).map(([key, value]) => (this.#isSecret(value) ? `--env=${key}` : `--env=${key}=${value}`)),
      image.name,
      ...argv,
    ];
  }

  #isSecret(value: string): boolean {
    return this.#setup.secrets.some((secret) => value.includes(secret));
  }
}

/** What an engine exits with if it cannot make the container, or cannot execute or find its entrypoint. */
const ENGINE_FAILURES: readonly (number | null)[] = [125, 126, 127];

interface RunningContainer {
  readonly id: string;
  readonly pid: number;
}

async function runningContainer(command: EngineCommand, name: string): Promise<RunningContainer | undefined> {
  const state = await command('container', 'inspect', '--format', '{{.State.Running}} {{.Id}} {{.State.Pid}}', name);
  const [running, id = '', pid] = state?.split(' ') ?? [];
  return running === 'true' ? { id, pid: Number(pid) } : undefined;
}

/** An engine in a virtual machine gives a pid that means nothing here, and may be that of somebody else's process. */
function isPid1Of({ id, pid }: RunningContainer): boolean {
  return isNestedPid1(pid) && (readProc(`${pid}/cgroup`) + readProc(`${pid}/mountinfo`)).includes(id);
}

const hasExited = (pid: number): boolean => (readStat(`${pid}`)?.field(3) ?? 'Z') === 'Z';
