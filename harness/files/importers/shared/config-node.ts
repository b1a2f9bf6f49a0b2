import type { YamlSource } from '../../../config/yaml-source.js';
import { isMapping, type KeyPath, valueAt } from '../../../primitives/key-path.js';
import { type ImportedValue, inputError, resolved } from './import-log.js';

/** A node of a YAML or JSON file. Records which of its keys were read. */
export class ConfigNode {
  readonly #source: YamlSource;
  readonly #path: KeyPath;
  readonly #expand: (text: string) => string;
  readonly #asked = new Set<string>();

  /** `expand` puts the file's templates back, or fills in its variables. */
  constructor(source: YamlSource, path: KeyPath = [], expand: (text: string) => string = (text) => text) {
    this.#source = source;
    this.#path = path;
    this.#expand = expand;
  }

  get keys(): string[] {
    const value = valueAt(this.#source.value, this.#path);
    return isMapping(value) ? Object.keys(value) : [];
  }

  get unreadKeys(): string[] {
    return this.keys.filter((key) => !this.#asked.has(key));
  }

  /** The items of a list, or the values of a mapping. */
  get children(): ConfigNode[] {
    const value = valueAt(this.#source.value, this.#path);
    const steps: KeyPath = Array.isArray(value) ? [...value.keys()] : this.keys;
    return steps.map((step) => new ConfigNode(this.#source, [...this.#path, step], this.#expand));
  }

  expanding(expand: (text: string) => string): ConfigNode {
    return new ConfigNode(this.#source, this.#path, (text) => expand(this.#expand(text)));
  }

  at(dotted: string): ConfigNode {
    return new ConfigNode(this.#source, this.#pathTo(dotted), this.#expand);
  }

  /** Returns the key's name if the key is present, ready for `ImportLog.ignore`. */
  has(dotted: string): string | undefined {
    this.#asked.add(dotted.split('.')[0] ?? '');
    const value = valueAt(this.#source.value, [...this.#path, ...dotted.split('.')]);
    return value === undefined || value === null ? undefined : dotted;
  }

  /** A list is given as its items with spaces between them, and as `items`. */
  get(dotted: string): (ImportedValue & { readonly items?: readonly string[] }) | undefined {
    const path = this.#pathTo(dotted);
    const value = valueAt(this.#source.value, path);
    if (value === undefined || value === null) return undefined;
    const where = { name: dotted, place: this.#source.placeOf(path) };
    if ([value].flat().some((item) => typeof item === 'object'))
      throw inputError(where, 'holds keys of its own, where one value is expected. Check the indentation.');
    const items = [value].flat().map((item) => this.#expand(String(item)));
    return { ...where, text: items.join(' '), items: Array.isArray(value) ? items : undefined };
  }

  /** Throws if a section on the path is an unresolved template, which could contain the key. */
  #pathTo(dotted: string): KeyPath {
    const steps = dotted.split('.');
    this.#asked.add(steps[0] ?? '');
    for (let depth = 1; depth < steps.length; depth++) {
      const above = [...this.#path, ...steps.slice(0, depth)];
      const value = valueAt(this.#source.value, above);
      const name = steps.slice(0, depth).join('.');
      if (typeof value === 'string') resolved({ name, text: this.#expand(value), place: this.#source.placeOf(above) });
    }
    return [...this.#path, ...steps];
  }
}
