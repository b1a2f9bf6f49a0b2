/** Finds out which form of util-linux's unshare works here. Only a trial can tell. */

import { execaSync } from 'execa';
import { readProc } from './proc.js';

const APPARMOR_ADVICE =
  'AppArmor restricts user namespaces here, as on Ubuntu 24.04. ' +
  '`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0` lifts that for the whole machine, until it restarts';

/** The words to put before a command, or why this system has none. */
export type Support = { readonly wrapper: readonly string[] } | { readonly whyNot: string };

/** Under AppArmor's restriction a user namespace has no capabilities, and unshare says only "Operation not permitted". */
export function firstWorking(
  wrappers: readonly (readonly string[])[],
  trial: readonly string[],
  appArmorRestriction = readProc('sys/kernel/apparmor_restrict_unprivileged_userns'),
): Support {
  let said = '';
  for (const wrapper of wrappers) {
    const [file = '', ...args] = wrapper;
    const { failed, code, stderr } = execaSync(file, [...args, ...trial], { reject: false });
    if (!failed) return { wrapper };
    if (code) return { whyNot: "util-linux's unshare is not installed" };
    said = stderr.trim().split('\n')[0] ?? '';
  }
  return { whyNot: appArmorRestriction.trim() === '1' ? `${said}. ${APPARMOR_ADVICE}` : said };
}
