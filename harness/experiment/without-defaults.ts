import { isDeepStrictEqual } from 'node:util';
import type { Experiment } from './experiment.js';
import { isMapping } from './key-path.js';
import { READERS } from './kinds.js';

/** The shortest form of the settings that shape a run: a key is at its default if the schema gives the same result without it. */
export function withoutDefaults({ kind, settings }: Experiment): Record<string, unknown> {
  const asJson = (value: unknown): Record<string, unknown> => JSON.parse(JSON.stringify(value ?? {}));
  const shaping = { ...settings, description: undefined, expect: undefined };
  const [full, short] = [asJson(shaping), asJson(shaping)];

  const prune = (node: unknown): void => {
    if (Array.isArray(node)) node.forEach(prune);
    if (!isMapping(node)) return;
    // Each key that matters is put back in turn, which keeps their order.
    for (const [key, value] of Object.entries(node)) {
      delete node[key];
      if (isDeepStrictEqual(asJson(READERS[kind].schema.safeParse(short).data), full)) continue;
      node[key] = value;
      prune(value);
    }
  };
  prune(short);
  return short;
}
