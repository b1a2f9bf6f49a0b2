import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/**
 * The drop-ins that lie beside a unit, in the order in which systemd applies them: by file name. For shop-web@1.service,
 * they come from service.d, shop-.service.d, shop-web@.service.d and its own folder. Of two with one name, the later counts.
 */
export function dropInsOf(file: string): string[] {
  const name = basename(file);
  const [prefix = ''] = name.split('@');
  const dashed = [...prefix.matchAll(/(?<!^)-/g)].map(({ index }) => `${prefix.slice(0, index + 1)}.service`);
  const template = name.includes('@') ? [`${prefix}@.service`] : [];
  const folders = ['service', ...dashed, ...template, name].map((unit) => join(dirname(file), `${unit}.d`));
  const byName = new Map(
    folders.filter(existsSync).flatMap((folder) => readdirSync(folder).map((each) => [each, join(folder, each)])),
  );
  const names = [...byName.keys()].filter((each) => each.endsWith('.conf')).sort();
  // A link to /dev/null masks a drop-in.
  return names
    .flatMap((each) => byName.get(each) ?? [])
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}
