import type { YamlSource } from '../../../../core/config/yaml-source.js';
import type { SourceLocation } from '../../../../core/primitives/bad-input.js';
import { isMapping, type KeyPath, startsWith, valueAt, writeKeyPath } from '../../../../core/primitives/key-path.js';
import { type ImportedValue, inputError, resolved } from './import-log.js';

export type NodeValue = ImportedValue & { readonly items?: readonly string[] };

/** A node of a YAML or JSON file. The nodes of one file share a record of what was read. */
export class ConfigNode {
  readonly #source: YamlSource;
  readonly #path: KeyPath;
  readonly #expand: (text: string) => string;
  readonly #read: KeyPath[];

  /** `expand` puts the file's templates back, or fills in its variables. */
  constructor(
    source: YamlSource,
    expand: (text: string) => string = (text) => text,
    path: KeyPath = [],
    read: KeyPath[] = [],
  ) {
    this.#source = source;
    this.#path = path;
    this.#expand = expand;
    this.#read = read;
  }

  get keys(): string[] {
    const value = valueAt(this.#source.value, this.#path);
    return isMapping(value) ? Object.keys(value) : [];
  }

  /** This node's own text and place. The text is undefined for a key with no value, or with more than one. */
  get own(): { readonly text?: string; readonly place: SourceLocation } {
    const value = valueAt(this.#source.value, this.#path);
    const text = value === undefined || typeof value === 'object' ? undefined : this.#expand(String(value));
    return { text, place: this.#source.placeOf(this.#path) };
  }

  /** The highest keys below this node of which nothing was read, with dots between their steps. */
  get unreadKeys(): string[] {
    const unreadBelow = (node: ConfigNode): string[] =>
      node.children.flatMap((child) => {
        const read = this.#read.filter((path) => startsWith(path, child.#path));
        if (read.length === 0) return writeKeyPath(child.#path.slice(this.#path.length));
        return read.some(({ length }) => length === child.#path.length) ? [] : unreadBelow(child);
      });
    return unreadBelow(this);
  }

  /** The items of a list, or the values of a mapping. */
  get children(): ConfigNode[] {
    const value = valueAt(this.#source.value, this.#path);
    const steps: KeyPath = Array.isArray(value) ? [...value.keys()] : this.keys;
    return steps.map((step) => this.#nodeAt([...this.#path, step]));
  }

  at(dotted: string): ConfigNode {
    return this.#nodeAt(this.#pathTo(dotted));
  }

  has(dotted: string): boolean {
    const value = valueAt(this.#source.value, [...this.#path, ...dotted.split('.')]);
    return value !== undefined && value !== null;
  }

  /** Counts the key, and all below it, as read. Returns its name if it is present, ready for `ImportLog.ignore`. */
  take(dotted: string): string | undefined {
    this.#read.push([...this.#path, ...dotted.split('.')]);
    return this.has(dotted) ? dotted : undefined;
  }

  /** A section as a setting with no value, for what its presence alone implies. */
  sectionAt(dotted: string): ImportedValue {
    return { name: dotted, text: '', place: this.#source.placeOf(this.#pathTo(dotted)) };
  }

  /** A list is given as its items with spaces between them, and as `items`. */
  get(dotted: string): NodeValue | undefined {
    this.take(dotted);
    return this.peek(dotted);
  }

  /** As `get`, for a key that is only looked at, and stays unread. */
  peek(dotted: string): NodeValue | undefined {
    const value = valueAt(this.#source.value, this.#pathTo(dotted));
    if (value === undefined || value === null) return undefined;
    const where = this.sectionAt(dotted);
    if ([value].flat().some((item) => typeof item === 'object'))
      throw inputError(where, 'holds keys of its own, where one value is expected. Check the indentation.');
    const items = [value].flat().map((item) => this.#expand(String(item)));
    return { ...where, text: items.join(' '), items: Array.isArray(value) ? items : undefined };
  }

  #nodeAt(path: KeyPath): ConfigNode {
    return new ConfigNode(this.#source, this.#expand, path, this.#read);
  }

  /** Throws if a section on the path is an unresolved template, which could contain the key. */
  #pathTo(dotted: string): KeyPath {
    const steps = dotted.split('.');
    for (let depth = 1; depth < steps.length; depth++) {
      const above = [...this.#path, ...steps.slice(0, depth)];
      const value = valueAt(this.#source.value, above);
      const name = steps.slice(0, depth).join('.');
      if (typeof value === 'string') resolved({ name, text: this.#expand(value), place: this.#source.placeOf(above) });
    }
    return [...this.#path, ...steps];
  }
}
