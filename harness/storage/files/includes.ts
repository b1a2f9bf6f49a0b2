/** `include: [FILE…]` lays an experiment over other files, so that several can share their settings. */
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { LIMITS } from '../../core/config/limits.js';
import { readYaml, type YamlSource } from '../../core/config/yaml-source.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { isMapping, type KeyPath, valueAt } from '../../core/primitives/key-path.js';
import { displayPath, readTextFile } from './text-file.js';

const readFile = (path: string): YamlSource => readYaml(readTextFile(path), displayPath(path));

export function readWithIncludes(file: string): YamlSource {
  const path = resolve(file);
  return withIncludes(readFile(path), dirname(path), path);
}

/** The source with all that it includes. A problem is blamed on whichever file gave the key. */
export function withIncludes(top: YamlSource, topDir: string, topFile?: string): YamlSource {
  const layers: YamlSource[] = [];
  let filesRead = 0;
  const addLayers = (
    source: YamlSource,
    path: string | undefined,
    includers: readonly (string | undefined)[],
  ): void => {
    const dir = path === undefined ? topDir : dirname(path);
    const start = path === undefined ? `the option dir, which is ${dir}` : "this file's folder";
    const inputError = (message: string): BadInputError =>
      new BadInputError({ place: source.placeOf(['include']), key: 'include', message });
    if (!isMapping(source.value)) {
      if (includers.length > 0)
        throw inputError('holds no keys, so there is nothing to include. Write "key: value" lines.');
      layers.push(source);
      return;
    }
    const { include, ...own } = source.value;
    for (const name of [include ?? []].flat()) {
      if (typeof name !== 'string') throw inputError('is not a list of files. Write [_sites.yaml], for example.');
      const inner = resolve(dir, name);
      if (!existsSync(inner)) throw inputError(`"${name}" does not exist. The path starts from ${start}.`);
      if ([...includers, path].includes(inner))
        throw inputError(`"${name}" leads back to this file. Remove one of the includes.`);
      if (++filesRead > LIMITS.includes)
        throw inputError(`goes over the limit of ${LIMITS.includes} included files. Merge some.`);
      addLayers(readFile(inner), inner, [...includers, path]);
    }
    // `description` and `expect` are not inherited from included files.
    const { description: _, expect: __, ...shared } = own;
    layers.push({ ...source, value: includers.length > 0 ? shared : own });
  };
  addLayers(top, topFile, []);

  const depthIn = ({ value }: YamlSource, path: KeyPath): number =>
    path.findLastIndex((_, index) => valueAt(value, path.slice(0, index + 1)) !== undefined);
  return {
    value: layers.map(({ value }) => value).reduce(merged),
    placeOf: (path) =>
      layers.reduce((best, layer) => (depthIn(layer, path) >= depthIn(best, path) ? layer : best)).placeOf(path),
  };
}

/** Mappings merge key by key. Anything else, a list too, replaces what was there, and a key with no value removes it. */
export function merged(under: unknown, over: unknown): unknown {
  if (!isMapping(under) || !isMapping(over)) return over;
  const entries = Object.entries({ ...under, ...over }).filter(
    ([key]) => over[key] !== null || under[key] === undefined,
  );
  return Object.fromEntries(
    entries.map(([key, value]) => [key, Object.hasOwn(over, key) ? merged(under[key], value) : value]),
  );
}
