import { isDeepStrictEqual } from 'node:util';
import { isMapping } from './key-path.js';
import { type Settings, settingsSchema } from './schema/settings.js';

/** The shortest form of the settings: a key is at its default if the schema gives the same result without it. */
export function withoutDefaults(settings: Settings): Partial<Settings> {
  const asJson = (value: unknown): Partial<Settings> => JSON.parse(JSON.stringify(value ?? {}));
  const [full, short] = [asJson(settings), asJson(settings)];

  const prune = (node: unknown): void => {
    if (Array.isArray(node)) node.forEach(prune);
    if (!isMapping(node)) return;
    // Each key that matters is put back in turn, which keeps their order.
    for (const [key, value] of Object.entries(node)) {
      delete node[key];
      if (isDeepStrictEqual(asJson(settingsSchema.safeParse(short).data), full)) continue;
      node[key] = value;
      prune(value);
    }
  };
  prune(short);
  return short;
}
