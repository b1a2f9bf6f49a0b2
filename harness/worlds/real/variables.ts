/** Resolves conflicts between the experiment's environment variables and those that exitdrill sets. */
import { type KeyPath, writeKeyPath } from '../../core/primitives/key-path.js';
import type { WorldSpec } from '../../core/world/spec.js';
import { portIn } from '../../engine/supervisor/worker-schema.js';

const RESERVED = ['EXITDRILL_DIR', 'EXITDRILL_EFFECTS', 'EXITDRILL_PID', 'EXITDRILL_REPLICA'];

/** The port that the experiment fixes, if any, and the key that fixes it. */
export function fixedPort(spec: WorldSpec): { readonly port: number; readonly path: KeyPath } | undefined {
  const { worker, workerPorts } = spec;
  if (worker.port !== undefined) return { port: worker.port, path: ['worker', 'port'] };
  const port = worker.listens && workerPorts === 1 ? portIn(worker.env.PORT) : undefined;
  return port === undefined ? undefined : { port, path: ['worker', 'env', 'PORT'] };
}

/** Where exitdrill never connects to the worker, PORT is the user's to set. */
export const keepsOwnPort = ({ worker }: WorldSpec): boolean =>
  !worker.listens && worker.port === undefined && worker.env.PORT !== undefined;

/** The keys whose values the worker does not get. */
export function overriddenKeys(spec: WorldSpec): string[] {
  const { worker, laterVersions } = spec;
  const port = fixedPort(spec)?.port;
  const isOverridden = ([name, value]: [string, unknown]): boolean =>
    name === 'PORT'
      ? value !== '{port}' && !keepsOwnPort(spec) && (port === undefined || portIn(value) !== port)
      : RESERVED.includes(name);
  const keysUnder = (path: KeyPath, entries: [string, unknown][]): string[] =>
    entries.filter(isOverridden).map(([name]) => writeKeyPath([...path, name]));
  return [
    ...keysUnder(['worker', 'env'], Object.entries(worker.env)),
    ...laterVersions.flatMap(({ path, env }) => {
      const changed = Object.entries(env).filter(([name, value]) => value !== worker.env[name]);
      return keysUnder([...path, 'env'], changed);
    }),
  ];
}
