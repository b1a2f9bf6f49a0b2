/** The drills that may leave a state unusable run only on state that is the run's own, and is thrown away. */

import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { History } from '../../../../../../core/history/history.js';
import { workerOf } from '../../../shared/program.js';
import type { ServerDrill } from '../../server-drill.js';
import type { ServerTarget } from '../../server-target.js';

const ADDRESS_OF_STATE = /^(\w+_)?(DATABASE|DB|POSTGRES|MYSQL|REDIS|MONGO|MONGODB)_UR[LI]$/;
const FOLDER_OF_STATE = /^(?!XDG_)(\w+_)?(STATE|DATA|STORAGE)_(DIR|PATH)$/;
const LONGEST_SCRIPT_BYTES = 200_000;

type Variables = Readonly<Record<string, unknown>>;

const variablesOf = (target: ServerTarget, inherited: Variables): Variables => ({
  ...(target.image === undefined && inherited),
  ...workerOf(target, target.base?.worker).env,
});

/** The first variable of such a name whose value has no `{dir}`, and no service's address. */
const variableElsewhere = (variables: Variables, names: RegExp): string | undefined =>
  Object.keys(variables).find((name) => {
    const value = variables[name];
    return names.test(name) && value !== '' && !/\{(dir|\w+\.(url|port))\}/.test(String(value));
  });

/** A variable for a folder of state, which a script in the command mentions. */
function variableInScripts({ command, base }: ServerTarget): string | undefined {
  const words = command.flatMap((word) => {
    const path = resolve(base?.worker.cwd ?? '.', word);
    try {
      const stats = statSync(path);
      return stats.isFile() && stats.size <= LONGEST_SCRIPT_BYTES
        ? (readFileSync(path, 'utf8').match(/\w+/g) ?? [])
        : [];
    } catch {
      // Most words of a command are no path.
      return [];
    }
  });
  return words.find((word) => FOLDER_OF_STATE.test(word));
}

const hasOwnState = (control: History, { base }: ServerTarget): boolean =>
  control.all('data-changed').length + Object.keys(base?.sections.services ?? {}).length > 0;

export function whyStateIsNotOwn(
  control: History,
  target: ServerTarget,
  inherited: Variables = process.env,
): string | undefined {
  const { files: [file] = [], ports: [port] = [], folders: [folder] = [] } = control.all('state-surveyed')[0] ?? {};
  if (file) return `it keeps state in ${file}, which is not the run's own; point that into {dir}`;
  if (port) return `it may keep state in what listens on port ${port}; make that a service of an experiment`;
  if (!hasOwnState(control, target)) return 'its start wrote nothing in {dir}; if it keeps state, point that there';
  if (folder) return `a file went from ${folder} as it started, which may be a lock; point that into {dir}`;
  const address = variableElsewhere(variablesOf(target, inherited), ADDRESS_OF_STATE);
  return address && `${address} names state that is not the run's own; point that into {dir}, or at a service`;
}

export const ON_OWN_STATE: Pick<ServerDrill, 'skipFor' | 'suggests'> = {
  skipFor: (control, target) => whyStateIsNotOwn(control, target),
  suggests(target, control) {
    if (hasOwnState(control, target) || control.all('state-surveyed')[0]?.ports.length) return undefined;
    const known = variableElsewhere(variablesOf(target, process.env), FOLDER_OF_STATE) ?? variableInScripts(target);
    const option = `--env '${known ?? 'DATA_DIR'}={dir}'`;
    return { option, tries: `a first start on fresh state${known ? '' : ", if that is the server's variable for it"}` };
  },
};
