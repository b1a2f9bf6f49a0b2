import type { Override } from '../../../config/overrides.js';
import type { Imported } from '../../../experiment/imported.js';
import { BadInputError, type SourceLocation } from '../../../primitives/bad-input.js';
import type { From } from '../../../supervisor/schema.js';

/** One setting of a platform's config file. */
export interface ImportedValue {
  readonly name: string;
  readonly text: string;
  readonly place: SourceLocation;
}

/** A container, service, program or app that a file describes. */
export interface ImportCandidate {
  /** The full name first, then any short names. */
  readonly names: readonly [string, ...string[]];
  read(log: ImportLog): void;
}

const UNRESOLVED = /\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|\$\{.*?\}|\$\(.*?\)|\$[A-Za-z_]\w*|%\(.*?\)[sd]|^%[a-zA-Z]$|@\w+@/;

export function inputError({ name, place }: Pick<ImportedValue, 'name' | 'place'>, message: string): BadInputError {
  return new BadInputError({ place, key: name, message });
}

/** Throws if the setting contains an unresolved template. Settings that are not imported may contain one. */
export function resolved(setting: ImportedValue): ImportedValue {
  const [template] = UNRESOLVED.exec(setting.text) ?? [];
  if (template === undefined) return setting;
  throw inputError(
    setting,
    `${template} is an unresolved template or variable. Name the rendered file, or give the variable a value.`,
  );
}

/** `read` gives undefined for what the platform would not accept. */
export function readAs<Value>(
  setting: ImportedValue,
  wanted: string,
  read: (text: string) => Value | undefined,
): Value {
  const value = read(resolved(setting).text);
  if (value === undefined) throw inputError(setting, `"${setting.text}" does not fit. Write ${wanted}.`);
  return value;
}

export const show = (value: unknown): string =>
  Array.isArray(value)
    ? `[${value.join(', ')}]`
    : typeof value === 'object' && value
      ? JSON.stringify(value).replaceAll('"', '')
      : String(value ?? 'none');

/** Records the settings that an importer takes and ignores. */
export class ImportLog {
  readonly overrides: Override[] = [];
  readonly taken: Imported['taken'][number][] = [];
  readonly ignored: Imported['ignored'][number][] = [];
  readonly #runHooks: boolean;

  constructor({ runHooks }: From) {
    this.#runHooks = runHooks;
  }

  /** A null value removes the profile's default. */
  set(setting: ImportedValue, key: string, value: unknown, remark?: string): void {
    const path = key.startsWith('worker.') ? key.split('.') : ['supervisor', ...key.split('.')];
    this.overrides.push({ path, value, place: setting.place });
    this.taken.push({ from: setting.name, written: setting.text, key, value: show(value), remark });
  }

  /** Sets `key` to the parsed value of `setting`, if the file has that setting. */
  setParsed(setting: ImportedValue | undefined, key: string, wanted: string, parse: (text: string) => unknown): void {
    if (setting) this.set(setting, key, readAs(setting, wanted, parse));
  }

  ignore(from: string | undefined, why: string): void {
    if (from !== undefined) this.ignored.push({ from, why });
  }

  /** Records the keys that the importer never read. */
  ignoreOthers(names: readonly string[]): void {
    if (names.length > 0) this.ignore(names.join(', '), 'no bearing on restarts or stops');
  }

  /** A hook that only sleeps becomes a wait. Any other hook runs only with `runHooks`. */
  takeHook(setting: ImportedValue, command: string | readonly string[]): void {
    const line = [command]
      .flat()
      .join(' ')
      .replace(/^(\S*\/)?(ba|da)?sh +-c +(["']?)(.*)\3$/, '$4');
    const [, amount] = /^(?:\S*\/)?sleep +(.+?);?$/.exec(line.trim()) ?? [];
    if (amount !== undefined && !/[;&|]/.test(amount)) {
      const seconds = (text: string): string | undefined => /^([\d.]+)s?$/.exec(text)?.[1];
      this.set(
        setting,
        'stop.preStop',
        `${readAs({ ...setting, text: amount }, 'a number of seconds to sleep', seconds)}s`,
      );
    } else if (this.#runHooks) {
      this.set(setting, 'stop.preStop', { command });
    } else {
      this.ignore(setting.name, 'a hook is run only with runHooks: true under supervisor.from');
    }
  }
}
