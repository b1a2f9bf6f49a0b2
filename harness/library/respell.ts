/** The problems of a check name the command's flags. A caller of the library needs the names of its options. */

import type { Problem } from '../core/primitives/bad-input.js';
import { CHECK_OPTIONS } from './check-options.js';

const RENAMED: Readonly<Record<string, string>> = {
  '--header': 'headers',
  '--signal': 'stopSignal',
  '--results': 'resultsDir',
};

/** The command blames these keys on `check` as a whole. */
const OPTION_OF_KEY: readonly (readonly [RegExp, string])[] = [
  [/^worker\.command/, 'command'],
  [/^supervisor\.profile/, 'profile'],
  [/^supervisor\.from\.service/, 'service'],
  [/^load.*\.body$/, 'body'],
];

function optionFor(flag: string): string | undefined {
  const option = RENAMED[flag] ?? flag.slice(2).replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
  return flag.startsWith('--') && Object.hasOwn(CHECK_OPTIONS, option) ? option : undefined;
}

/** Text in quotes is the user's own, and stays. */
export function respellText(text: string): string {
  return text.replace(/"[^"]*"|(?<!\S)(--[a-z-]+)(?: [A-Z]+\b)?(:?)/g, (whole, flag = '', colon: string) => {
    const option = optionFor(flag);
    return option === undefined ? whole : colon ? `${option}:` : `the option ${option}`;
  });
}

export function respellProblem({ place, key, message }: Problem): Problem {
  const ofKey = place?.standsForKey && OPTION_OF_KEY.find(([pattern]) => pattern.test(key ?? ''))?.[1];
  return {
    place: place && { ...place, source: ofKey ?? optionFor(place.source) ?? place.source },
    key,
    message: respellText(message),
  };
}
