/**
 * Marks a run's processes with the soft limit on file locks, which survives a daemon's clearing its environment and
 * leaving its session. Descendants inherit the limit, anyone can read it, and Linux ignores it since 2.4.25.
 */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { HAS_PROC, readProc } from './proc.js';

const SHELL = '/bin/sh';

/** A number from 2^61 up to 2^62, derived from the run's unique `envMarker`. */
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
