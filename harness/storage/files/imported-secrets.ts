/** A platform's file may hold secrets in its commands, or take them from an env file under any name. */

import { findInCommandLine, secretsInVariables, type Variables } from '../../core/config/secrets/find.js';
import { MASK } from '../../core/config/secrets/mask.js';
import { isDistinctive, looksGenerated } from '../../core/config/secrets/names.js';
import { searchFor } from '../../core/config/secrets/search.js';
import { replaceSpans } from '../../core/config/secrets/spans.js';
import { valueAt } from '../../core/primitives/key-path.js';
import type { Imported } from '../../kinds/experiment/imported.js';

/** What is imported as a setting is no secret: `40s`, `512m`, `1m30s`, a restart policy or a signal. */
const SETTING = /^(?:[\d.]{1,12}(?:[a-zµ]{1,3}|$)){1,3}$|^(?:always|unless-stopped|on-failure(?::\d+)?|SIG[A-Z\d]+)$/i;

const privateValues = (variables: Variables): [name: string, value: string][] =>
  Object.entries(variables).flatMap(([name, value = '']) =>
    isDistinctive(value) && !SETTING.test(value) ? [[name, value]] : [],
  );

/** Those that a name shows, and whatever looks like one in the hook that is run, since that is stored with the settings. */
export function secretsOfEnvFile(variables: Variables, settings: unknown): string[] {
  const hook = [valueAt(settings, ['supervisor', 'stop', 'preStop', 'command']) ?? []].flat().join(' ');
  const inHook = privateValues(variables).flatMap(([, value]) =>
    looksGenerated(value) && hook.includes(value) ? value : [],
  );
  return [...secretsInVariables(variables), ...inHook];
}

/** A value of an env file is shown by its name, as the platform's file has it. */
export function shownImport(imported: Imported, variables: Variables, secrets: readonly string[]): Imported {
  const search = searchFor(secrets);
  const named = privateValues(variables).map(([name, value]) => ({ name, search: searchFor([value]) }));
  const shown = (text: string): string => {
    const ofFile = named.flatMap((each) => each.search(text).map((span) => ({ ...span, name: each.name })));
    const others = [...search(text), ...findInCommandLine(text)].map(({ from, to }) => ({ from, to }));
    return replaceSpans(text, [...ofFile, ...others], (_, name) => (name === undefined ? MASK : `\${${name}}`));
  };
  return {
    ...imported,
    taken: imported.taken.map((line) => ({ ...line, written: shown(line.written), value: shown(line.value) })),
    ignored: imported.ignored.map((line) => ({ ...line, from: shown(line.from) })),
  };
}
