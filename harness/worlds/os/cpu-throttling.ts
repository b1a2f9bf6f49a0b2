/** How long a cgroup's CPU quota has kept this process, and so all that it starts, from running. */
import { join, relative } from 'node:path';
import { readUnlessGone } from './proc.js';

/**
 * The cpu.stat files of this process's cgroup and of each above it, since each counts only what its own quota caused.
 * `root` is where /proc and /sys are.
 */
export function cpuStatFiles(root = '/'): string[] {
  const linesOf = (name: string): string[] => readUnlessGone(join(root, 'proc/self', name)).split('\n');
  const groups = linesOf('cgroup').flatMap((line) => {
    const [, controllers, path] = /^\d+:([^:]*):(.*)$/.exec(line) ?? [];
    return path === undefined ? [] : { controllers, path };
  });
  // Where both versions are mounted, a controller that version 1 has is missing from version 2.
  const version1 = groups.find(({ controllers }) => namesCpu(controllers));
  const group = version1 ?? groups.find(({ controllers }) => controllers === '');
  if (!group) return [];
  return linesOf('mountinfo').flatMap((line) => {
    const [, mountRoot = '', mountPoint = '', type, options] =
      /^(?:\S+ ){3}(\S+) (\S+) .* - (\S+) \S+ (\S+)$/.exec(line) ?? [];
    if (version1 ? type !== 'cgroup' || !namesCpu(options) : type !== 'cgroup2') return [];
    // A container may be given only its own part of the hierarchy.
    const names = relative(mountRoot, group.path).split('/').filter(Boolean);
    if (names[0] === '..') return [];
    return ['', ...names].map((_, depth) => join(root, mountPoint, ...names.slice(0, depth), 'cpu.stat'));
  });
}

const namesCpu = (list = ''): boolean => list.split(',').includes('cpu');

/** Since the cgroup was made, added up over the cores. */
export function throttledMsIn(cpuStatFile: string): number {
  const [, unit, amount = 0] = /^throttled_(usec|time) (\d+)$/m.exec(readUnlessGone(cpuStatFile)) ?? [];
  // Version 1 counts in nanoseconds.
  return Number(amount) / (unit === 'usec' ? 1e3 : 1e6);
}
