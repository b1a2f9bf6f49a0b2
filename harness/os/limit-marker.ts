/**
 * A mark that a daemon keeps when it overwrites its environment, closes its descriptors and leaves its session: the
 * soft limit on file locks. Every descendant inherits it, anyone can read it, and Linux has not enforced it since 2.4.25.
 */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { HAS_PROC, readProc } from './proc.js';

const SHELL = '/bin/sh';

/** A number from 2^61 up to 2^62, which differs from run to run as the name of the mark does. */
export function limitMarkerOf(envMarker: string): string {
  return String(2n ** 61n + (createHash('sha256').update(envMarker).digest().readBigUInt64BE() >> 3n));
}

export function readLimitMarker(pid: number): string | undefined {
  return /^Max file locks +(\d+)/m.exec(readProc(`${pid}/limits`))?.[1];
}

/** Node cannot set a limit, so a shell does, and then replaces itself. The option is -x in bash and -w in dash. */
export function withLimitMarker(envMarker: string, argv: readonly string[]): readonly string[] {
  if (!HAS_PROC || !existsSync(SHELL)) return argv;
  const limit = limitMarkerOf(envMarker);
  return [SHELL, '-c', `{ ulimit -S -x ${limit} || ulimit -S -w ${limit}; } 2>/dev/null; exec "$@"`, 'sh', ...argv];
}
