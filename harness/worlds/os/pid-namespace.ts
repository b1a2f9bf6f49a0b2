/** Runs a command as PID 1 of a namespace of its own, with util-linux's unshare. */

import { readProc } from './proc.js';
import { firstWorking, type Support } from './unshare.js';

const NAMESPACE = ['--pid', '--fork', '--kill-child', '--mount-proc'];
/** Some versions of unshare leave these signals ignored in their child. */
const DEFAULT_SIGNALS = ['env', '--default-signal=INT,TERM'];

/** A user namespace comes second, because a server that root starts cannot change to another user inside one. */
const WRAPPERS = [
  ['unshare', ...NAMESPACE, ...DEFAULT_SIGNALS],
  ['unshare', '--user', '--map-current-user', ...NAMESPACE, ...DEFAULT_SIGNALS],
] as const;

let support: Support | undefined;

export function pidNamespaceSupport(): Support {
  support ??= tryWrappers();
  return support;
}

export const tryWrappers = (appArmorRestriction?: string): Support =>
  firstWorking(WRAPPERS, ['true'], appArmorRestriction);

/** Whether the process is PID 1 of a namespace below ours. */
export const isNestedPid1 = (pid: number): boolean => /^NSpid:\s+\d.*\s1$/m.test(readProc(`${pid}/status`));

export function asPid1(argv: readonly string[]): readonly string[] {
  const found = pidNamespaceSupport();
  if ('whyNot' in found) throw new Error(`No PID namespace can be made: ${found.whyNot}`);
  return [...found.wrapper, ...argv];
}
