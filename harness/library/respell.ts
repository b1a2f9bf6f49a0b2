/** The problems of a check name the command's flags. A caller of the library needs the names of its options. */

import type { Problem } from '../core/primitives/bad-input.js';
import { ALL_OPTIONS, optionSetting } from '../kinds/shared/check-options.js';

const optionFor = (given: string): string | undefined => ALL_OPTIONS.find(({ flag }) => flag && flag === given)?.name;

/** Text in quotes is the user's own, and stays. */
export function respellText(text: string): string {
  return text.replace(/"[^"]*"|(?<!\S)(--[a-z-]+)(?: [A-Z]+\b)?(:?)/g, (whole, flag = '', colon: string) => {
    const option = optionFor(flag);
    return option === undefined ? whole : colon ? `${option}:` : `the option ${option}`;
  });
}

export function respellProblem({ place, key, message }: Problem): Problem {
  // A key that no flag sets is blamed on `check` as a whole.
  const ofKey = place?.source === 'check' ? optionSetting(key ?? '')?.name : undefined;
  return {
    place: place && { ...place, source: ofKey ?? optionFor(place.source) ?? place.source },
    key,
    message: respellText(message),
  };
}
