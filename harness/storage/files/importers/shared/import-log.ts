import type { Override } from '../../../../core/config/overrides.js';
import { BadInputError, type SourceLocation } from '../../../../core/primitives/bad-input.js';
import { SIGNALS } from '../../../../core/primitives/signals.js';
import type { From } from '../../../../engine/supervisor/schema.js';
import type { Imported } from '../../../../kinds/experiment/imported.js';
import { asDuration, parseQuantity, signalName } from './values.js';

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
  /** The values that env files gave, by name. */
  readonly variables?: Readonly<Record<string, string>>;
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

/** A setting that was taken, and the override that it makes. */
export interface TakenSetting extends Override {
  readonly line: Imported['taken'][number];
}

/** What an importer needs to know of the experiment. */
export interface ImportRequest extends Pick<From, 'runHooks'> {
  /** The file as it is shown. */
  readonly source: string;
  readonly workerPort?: string;
  readonly protocol?: string;
  /** The experiment runs an image, whose own settings are then known. */
  readonly runsImage: boolean;
}

const SLEEP_UNITS = { '': 1000, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Records the settings that an importer takes and ignores. */
export class ImportLog {
  readonly request: ImportRequest;
  readonly taken: TakenSetting[] = [];
  readonly ignored: Imported['ignored'][number][] = [];

  constructor(request: ImportRequest) {
    this.request = request;
  }

  /** A null value removes the profile's default. */
  set(setting: ImportedValue, key: string, value: unknown, remark?: string): void {
    const { name, text, place } = setting;
    const path = key.startsWith('worker.') ? key.split('.') : ['supervisor', ...key.split('.')];
    const remarks = [remark, place.source !== this.request.source && `in ${place.source}`].filter(Boolean);
    // A probe's header may hold a token.
    const shown = key.endsWith('.headers') ? Object.keys(value as object) : value;
    const line = { from: name, written: text, key, value: show(shown), remark: remarks.join('; ') || undefined };
    this.taken.push({ path, value, place, line });
  }

  /** Sets `key` to the parsed value of `setting`, if the file has that setting. */
  setParsed(setting: ImportedValue | undefined, key: string, wanted: string, parse: (text: string) => unknown): void {
    if (setting) this.set(setting, key, readAs(setting, wanted, parse));
  }

  takeStopSignal(setting: ImportedValue | undefined): void {
    if (!setting) return;
    const name = readAs(setting, 'a signal, such as SIGQUIT', signalName);
    if (SIGNALS.some((each) => each === name)) this.set(setting, 'stop.signal', name);
    else this.ignore(`${setting.name} ${setting.text}`, 'valid, but exitdrill cannot send it, so the default is sent');
  }

  /** A hook that only sleeps becomes a wait. Any other hook runs only with `runHooks`. */
  takeHook(setting: ImportedValue, command: string | readonly string[]): void {
    const line = [command]
      .flat()
      .join(' ')
      .trim()
      .replace(/^(\S*\/)?(ba|da|a)?sh +-\w*c +(["']?)(.*)\3$/s, '$4');
    const [, amount = ''] = /^(?:exec +)?(?:\S*\/)?sleep +(.+?);?$/.exec(line.trim()) ?? [];
    const sleepMs = parseQuantity(amount, SLEEP_UNITS);
    if (sleepMs !== undefined) this.set({ ...setting, text: setting.text.trim() }, 'stop.preStop', asDuration(sleepMs));
    else if (/^\{\{.*\}\}$/.test(amount)) resolved({ ...setting, text: amount });
    else if (this.request.runHooks) this.set(setting, 'stop.preStop', { command });
    else this.ignore(setting.name, 'a hook is run only with runHooks: true under supervisor.from');
  }

  ignore(from: string | undefined, why: string): void {
    if (from !== undefined) this.ignored.push({ from, why });
  }

  notImitated(names: readonly (string | undefined)[]): void {
    const given = names.filter((name) => name !== undefined);
    if (given.length > 0) this.ignore(given.join(', '), 'can change restarts or stops, and is not imitated');
  }

  /** Nothing is claimed about these keys, since a platform adds new ones. */
  notRead(names: readonly string[]): void {
    if (names.length > 0) this.ignore(names.join(', '), 'not read');
  }
}
