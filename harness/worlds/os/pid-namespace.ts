/** Runs a command as PID 1 of a namespace of its own, with util-linux's unshare. */

import { execaSync } from 'execa';
import { readProc } from './proc.js';

const NAMESPACE = ['--pid', '--fork', '--kill-child', '--mount-proc'];
/** Some versions of unshare leave these signals ignored in their child. */
const DEFAULT_SIGNALS = ['env', '--default-signal=INT,TERM'];

/** A user namespace comes second, because a server that root starts cannot change to another user inside one. */
const WRAPPERS = [
  ['unshare', ...NAMESPACE, ...DEFAULT_SIGNALS],
  ['unshare', '--user', '--map-current-user', ...NAMESPACE, ...DEFAULT_SIGNALS],
] as const;

const APPARMOR_ADVICE =
  'AppArmor restricts user namespaces here, as on Ubuntu 24.04. ' +
  '`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0` lifts that for the whole machine, until it restarts';

type Support = { readonly wrapper: readonly string[] } | { readonly whyNot: string };
let support: Support | undefined;

/** The words to put before a command, or why this system has none. Only a trial can tell. */
export function pidNamespaceSupport(): Support {
  support ??= tryWrappers(readProc('sys/kernel/apparmor_restrict_unprivileged_userns'));
  return support;
}

/** Under AppArmor's restriction a user namespace has no capabilities, and unshare says only "Operation not permitted". */
export function tryWrappers(appArmorRestriction: string): Support {
  let said = '';
  for (const wrapper of WRAPPERS) {
    const [file, ...args] = wrapper;
    const { failed, code, stderr } = execaSync(file, [...args, 'true'], { reject: false });
    if (!failed) return { wrapper };
    if (code) return { whyNot: "util-linux's unshare is not installed" };
    said = stderr.trim().split('\n')[0] ?? '';
  }
  return { whyNot: appArmorRestriction.trim() === '1' ? `${said}. ${APPARMOR_ADVICE}` : said };
}

/** Whether the process is PID 1 of a namespace below ours. */
export const isNestedPid1 = (pid: number): boolean => /^NSpid:\s+\d.*\s1$/m.test(readProc(`${pid}/status`));

export function asPid1(argv: readonly string[]): readonly string[] {
  const found = pidNamespaceSupport();
  if ('whyNot' in found) throw new Error(`No PID namespace can be made: ${found.whyNot}`);
  return [...found.wrapper, ...argv];
}
