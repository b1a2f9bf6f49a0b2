/** Runs a command under strace. */

import { execaSync } from 'execa';
import { LIMITS } from '../../../core/config/limits.js';
import type { WorldSpec } from '../../../core/world/spec.js';
import { imageOf } from '../../../engine/launchers/image.js';
import { TRACER_VARIABLE } from '../../os/process-tree.js';
import { findProgram } from '../../os/programs.js';
import type { Launch } from '../keeper/messages.js';
import { DiskProblem } from './listing.js';

export const WRITES = ['write', 'writev', 'pwrite64', 'pwritev', 'pwritev2'];
export const COPIES = ['sendfile', 'copy_file_range', 'splice'];
export const SENDS = ['sendto', 'sendmsg', 'sendmmsg'];
export const RESIZES = ['truncate', 'ftruncate', 'fallocate'];
export const OF_NAMES = [
  ...['open', 'openat', 'openat2', 'creat', 'mkdir', 'mkdirat', 'rmdir', 'unlink', 'unlinkat'],
  ...['rename', 'renameat', 'renameat2', 'link', 'linkat', 'symlink', 'symlinkat'],
];
export const FORKS = ['clone', 'clone3', 'fork', 'vfork'];
/** Only their numbers are needed, so what was read stays out of the trace. */
const UNDECODED = ['read', 'readv', 'close'];
const OTHERS = [
  ...['fsync', 'fdatasync', 'sync', 'syncfs', 'chmod', 'fchmod', 'fchmodat'],
  ...['lseek', 'dup', 'dup2', 'dup3', 'fcntl', 'chdir', 'fchdir', 'connect'],
];

/** A `?` lets strace pass over a call that this processor does not have. */
const listOf = (names: readonly string[]): string => names.map((name) => `?${name}`).join(',');
const OPTIONS = [
  ...['-f', '--seccomp-bpf', '--pidns-translation', '-qq', '-ttt', '-yy', '-xx', '-s', `${LIMITS.dataBytes}`],
  ...['-e', `trace=${listOf([WRITES, COPIES, SENDS, RESIZES, OF_NAMES, FORKS, UNDECODED, OTHERS].flat())}`],
  ...['-e', `raw=${listOf(UNDECODED)}`, '-e', 'signal=none'],
];

const NO_STRACE = 'strace is not installed. Install the package strace';

type Support = { readonly program: string } | { readonly whyNot: string };
let support: Support | undefined;

/** Only a trial can tell whether this system allows tracing. */
export function straceSupport(): Support {
  support ??= tryStrace();
  return support;
}

/** Why this experiment's changes to files cannot be recorded on any machine. */
export function whyNotTraceable({ worker }: WorldSpec): string | undefined {
  if (imageOf(worker.program)) return "strace cannot follow a container. Run the image's command itself";
  if (worker.replicas > 1) return 'the changes of only one worker can be undone. Set worker.replicas to 1';
  return undefined;
}

/** The path of strace. Throws if the worker cannot be traced. */
export function tracerFor(spec: WorldSpec): string {
  const whyNot = whyNotTraceable(spec);
  const found = whyNot === undefined ? straceSupport() : { whyNot };
  if ('whyNot' in found) throw new DiskProblem(found.whyNot);
  return found.program;
}

function tryStrace(): Support {
  const program = findProgram('strace');
  if (!program) return { whyNot: process.platform === 'linux' ? NO_STRACE : 'strace runs only on Linux' };
  const { failed, stderr } = execaSync(program, [...OPTIONS, '-o', '/dev/null', '/bin/sh', '-c', ':'], {
    reject: false,
  });
  const said = stderr.trim().split('\n')[0];
  return failed
    ? { whyNot: `strace does not work here (${said}). It needs version 5.9, and permission to use ptrace` }
    : { program };
}

/** With -DD the command keeps the pid and the parent that it would have had, and strace runs beside it. */
export const underStrace = (launch: Launch, program: string, file: string): Launch => ({
  ...launch,
  argv: [program, '-DD', ...OPTIONS, '-E', TRACER_VARIABLE, '-A', '-o', file, '--', ...launch.argv],
  env: { ...launch.env, [TRACER_VARIABLE]: '1' },
});
