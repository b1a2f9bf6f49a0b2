/**
 * Unit files and supervisord's config both look like INI, and the INI libraries fit neither: they lose repeated keys,
 * continuation lines or `key: value`, and give no line numbers.
 */
import { BadInputError } from '../../../../core/primitives/bad-input.js';
import type { ImportedValue } from './import-log.js';

export interface Dialect {
  /** The key and the value of a line. */
  readonly assignment: RegExp;
  readonly trailingComment?: RegExp;
  /** A line that is no assignment is skipped, unless it is a template. It is given as a setting with no value. */
  readonly lenient?: true;
  /** How a line continues the previous one: after a trailing backslash, or by being indented. */
  readonly continuation: 'backslash' | 'indent';
}

export interface IniSetting extends ImportedValue {
  readonly section: string;
}

/** The settings in order, repeats included. Each section heading gives a setting with an empty name. */
export function readIni(
  text: string,
  source: string,
  { assignment, trailingComment, continuation, lenient }: Dialect,
): IniSetting[] {
  const settings: { -readonly [Key in keyof IniSetting]: IniSetting[Key] }[] = [];
  let section = '';
  let keyIndent = 0;
  const lines = text.split(/\r\n?|\n/);
  for (const [index, raw] of lines.entries()) {
    const line = (trailingComment ? raw.replace(trailingComment, '') : raw).trim();
    const place = { source, line: index + 1 };
    const last = settings.at(-1);
    const indent = raw.search(/\S/);
    if (/^[#;]/.test(line)) continue;
    if (last?.name && (continuation === 'backslash' ? last.text.endsWith('\\') : line !== '' && indent > keyIndent)) {
      last.text = `${last.text.replace(/\s*\\$/, '')} ${line}`.trim();
    } else if (line !== '') {
      const heading = /^\[(.+)\]$/.exec(line)?.[1];
      const [, name, value = ''] =
        heading === undefined
          ? (assignment.exec(line) ?? (lenient && !/\{[{%]|<%/.test(line) ? [line, line] : []))
          : ['', ''];
      if (name === undefined)
        throw new BadInputError({
          place,
          message: `"${line}" is neither a [section] nor key=value. Fix it, or name the rendered file.`,
        });
      section = heading ?? section;
      keyIndent = indent;
      settings.push({ section, name, text: value, place });
    }
  }
  return settings;
}

/** The keys of one or more sections. Records which were read. */
export class IniKeys {
  readonly #settings: readonly ImportedValue[];
  readonly #asked = new Set(['']);

  constructor(settings: readonly ImportedValue[]) {
    this.#settings = settings;
  }

  get unreadKeys(): string[] {
    return [...new Set(this.#settings.map(({ name }) => name))].filter((name) => !this.#asked.has(name));
  }

  /** Every assignment to these names, empty ones too. */
  each(...names: string[]): ImportedValue[] {
    for (const name of names) this.#asked.add(name);
    return this.#settings.filter(({ name }) => names.includes(name));
  }

  /** Every assignment to these names since the last empty one, which clears them. */
  all(...names: string[]): ImportedValue[] {
    const given = this.each(...names);
    return given.slice(given.findLastIndex(({ text }) => text === '') + 1);
  }

  get(...names: string[]): ImportedValue | undefined {
    return this.all(...names).at(-1);
  }
}
