/** `{fromEnv:NAME}` in a command, path, header or body stands for a variable, so that a file need not hold a secret. */

import { isMapping, type KeyPath, leavesOf } from '../../primitives/key-path.js';
import { declaredSecret, secretsInVariables, type Variables } from './find.js';
import { isFreeText, withSecretsReplaced, withTexts } from './settings.js';

const REFERENCE = /\{fromEnv: ?(\w+)\}/g;

export interface Reference {
  readonly path: KeyPath;
  readonly variable: string;
}

export function referencesInTexts(settings: unknown): Reference[] {
  return leavesOf(settings).flatMap(([path, value]) =>
    typeof value === 'string' && isFreeText(path)
      ? [...value.matchAll(REFERENCE)].map(([, variable = '']) => ({ path, variable }))
      : [],
  );
}

export const withReferencesFilled = <Settings>(settings: Settings, variables: Variables): Settings =>
  withTexts(settings, (text) => text.replace(REFERENCE, (_, name: string) => variables[name] ?? ''));

/** The secrets of an environment: those that look like one, and those that the settings take with `fromEnv`. */
export function secretsOfEnvironment(variables: Variables, settings?: unknown): string[] {
  const whole = isMapping(settings) ? leavesOf(settings).filter(([path]) => path.at(-1) === 'fromEnv') : [];
  const names = [
    ...whole.map(([, name]) => String(name)),
    ...referencesInTexts(settings).map(({ variable }) => variable),
  ];
  const declared = names.flatMap((name) =>
    Object.hasOwn(variables, name) ? declaredSecret(variables[name] ?? '') : [],
  );
  return [...secretsInVariables(variables), ...declared];
}

/** Replaces secrets by references. One secret has one variable in all the settings that it is given. */
export class Referrer {
  readonly #variables: Variables;
  readonly #names = new Map<string, string>();

  constructor(variables: Variables) {
    this.#variables = variables;
  }

  withReferences<Settings>(settings: Settings, known: readonly string[]): Settings {
    return withSecretsReplaced(settings, known, (secret, name) => `{fromEnv:${this.#variableFor(secret, name)}}`);
  }

  #variableFor(secret: string, calledBy = 'secret'): string {
    const holder = Object.keys(this.#variables).find((name) => /^\w+$/.test(name) && this.#variables[name] === secret);
    const name = this.#names.get(secret) ?? holder ?? this.#freeName(calledBy);
    this.#names.set(secret, name);
    return name;
  }

  #freeName(calledBy: string): string {
    const stem = calledBy
      .replace(/^[^a-z]+/i, '')
      .replace(/\W+/g, '_')
      .toUpperCase();
    const taken = new Set([...Object.keys(this.#variables), ...this.#names.values()]);
    let name = stem;
    for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
    return name;
  }
}
