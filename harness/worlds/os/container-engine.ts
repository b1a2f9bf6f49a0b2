/** The docker and podman commands. */

import { execa } from 'execa';
import type { Engine } from '../../core/world/launcher.js';
import { ENGINE_TIMEOUT_MS } from './find-image.js';
import { withLimitMarker } from './limit-marker.js';
import { ProcessTree } from './process-tree.js';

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
