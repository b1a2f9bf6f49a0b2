/** The docker and podman commands. */

import { execa, execaSync } from 'execa';
import { ENGINES, type Engine, type ImagePlan } from '../../core/world/launcher.js';
import { withLimitMarker } from './limit-marker.js';
import { ProcessTree } from './process-tree.js';

const ENGINE_TIMEOUT_MS = 30_000;
/** One command asks about the same image many times, and a test suite may rebuild it between two commands. */
const REMEMBERED_MS = 10_000;

export type ImageLookup =
  /** `whyUnfit`: the engine cannot give a container this machine's network. */
  | { readonly engine: Engine; readonly stopSignal: string | undefined; readonly whyUnfit?: string }
  /** `running` lists the engines that answered, and `said` is the last complaint. */
  | { readonly engine?: undefined; readonly running: readonly Engine[]; readonly said: string };

const remembered = new Map<string, { readonly atMs: number; readonly lookup: ImageLookup }>();

/** Finds the first engine that has the image. Nothing is pulled. */
export function findImage({ name, engine }: Pick<ImagePlan, 'name' | 'engine'>): ImageLookup {
  const key = `${engine} ${name}`;
  const known = remembered.get(key);
  if (known && performance.now() - known.atMs < REMEMBERED_MS) return known.lookup;
  const lookup = lookUp(name, engine ? [engine] : ENGINES);
  if (lookup.engine) remembered.set(key, { atMs: performance.now(), lookup });
  return lookup;
}

const ask = execaSync({ reject: false, timeout: ENGINE_TIMEOUT_MS });

function lookUp(name: string, engines: readonly Engine[]): ImageLookup {
  for (const engine of engines) {
    const { failed, stdout } = ask(engine, ['image', 'inspect', '--format', '{{json .Config}}', name]);
    if (failed) continue;
    const whyUnfit = engine === 'docker' ? whyDockerIsUnfit() : undefined;
    return { engine, stopSignal: JSON.parse(stdout)?.StopSignal || undefined, whyUnfit };
  }
  const answers = engines.map((engine) => ask(engine, ['ps', '--quiet']));
  const complaint = answers.findLast(({ stderr }) => stderr)?.stderr ?? '';
  return {
    running: engines.filter((_, index) => !answers[index]?.failed),
    said: complaint.trim().split('\n').at(-1) ?? '',
  };
}

/** Before 29.5, the "host" network of rootless Docker is RootlessKit's. */
function whyDockerIsUnfit(): string | undefined {
  if (!ask('docker', ['info', '--format', '{{json .SecurityOptions}}']).stdout.includes('name=rootless'))
    return undefined;
  // Podman may answer the docker command, with a "Podman Engine" that does share the network.
  const format = '{{range .Server.Components}}{{println .Name .Version}}{{end}}';
  const [version, major, minor] =
    /(?<=^Engine )(\d+)\.(\d+)\S*/m.exec(ask('docker', ['version', '--format', format]).stdout) ?? [];
  const isOld = Number(major) < 29 || (Number(major) === 29 && Number(minor) < 5);
  return isOld ? `rootless Docker ${version} keeps its containers off this machine's network` : undefined;
}

/** Names the processes of a run's engine commands, which are no part of the worker. */
const engineMarkerOf = (envMarker: string): string => `${envMarker}_ENGINE`;

export const engineArgv = (engine: Engine, envMarker: string, args: readonly string[]): readonly string[] =>
  withLimitMarker(engineMarkerOf(envMarker), [engine, ...args]);

export const runLabelOf = (envMarker: string): string => `exitdrill.run=${envMarker}`;

/** Runs an engine's command for one run. Gives its output, or nothing if it failed. */
export type EngineCommand = (...args: string[]) => Promise<string | undefined>;

export function engineCommand(engine: Engine, envMarker: string, env: NodeJS.ProcessEnv): EngineCommand {
  return async (...args) => {
    const [file = '', ...rest] = engineArgv(engine, envMarker, args);
    // In a session of its own, so that a second Ctrl-C does not cut a removal short.
    const options = { env, extendEnv: false, reject: false, detached: true, timeout: ENGINE_TIMEOUT_MS };
    const { failed, stdout } = await execa(file, rest, options);
    return failed ? undefined : stdout.trim();
  };
}

/** Removes the containers that have the run's label, with their anonymous volumes. Returns whether that worked. */
export async function removeContainers(engine: Engine, envMarker: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const command = engineCommand(engine, envMarker, env);
  const ids = await command('ps', '--all', '--quiet', '--filter', `label=${runLabelOf(envMarker)}`);
  if (!ids) return ids !== undefined;
  return (await command('rm', '--force', '--volumes', ...ids.split('\n'))) !== undefined;
}

/**
 * For a run whose keeper has died. An engine's command may still be making a container, and killing it could leave that
 * container half made, so the removal is repeated until no such command runs.
 */
export async function removeAbandonedContainers(
  engine: Engine,
  envMarker: string,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const commands = new ProcessTree(engineMarkerOf(envMarker));
  const giveUpMs = performance.now() + ENGINE_TIMEOUT_MS;
  while (performance.now() < giveUpMs) {
    const wasIdle = commands.members().every(({ name }) => name !== engine);
    if ((await removeContainers(engine, envMarker, env)) && wasIdle) return;
  }
}
