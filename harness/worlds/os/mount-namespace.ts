/** Runs a command with one folder in the place of another, in a mount namespace of its own. */

import { tmpdir } from 'node:os';
import { firstWorking, type Support } from './unshare.js';

/** The shell enters the working folder again, since that may lie under the mount. */
const mountAnd = (run: string): string[] => [
  '/bin/sh',
  '-c',
  `(PATH=$PATH:/usr/bin:/bin; mount --bind -- "$1" "$2") && cd -- "$3" && shift 3 && exec ${run}"$@"`,
  'sh',
];

/** Without root, the mount needs capabilities in a user namespace, which the command must not keep. */
const WRAPPERS = [
  ['unshare', '--mount', ...mountAnd('')],
  [
    ...['unshare', '--user', '--map-current-user', '--keep-caps', '--mount'],
    ...mountAnd('setpriv --inh-caps=-all --ambient-caps=-all -- '),
  ],
];

let support: Support | undefined;

export function mountNamespaceSupport(): Support {
  support ??= firstWorking(WRAPPERS, [tmpdir(), tmpdir(), '/', 'true']);
  return support;
}

export function withBindMount(
  argv: readonly string[],
  { from, over, cwd }: Readonly<Record<'from' | 'over' | 'cwd', string>>,
): readonly string[] {
  const found = mountNamespaceSupport();
  if ('whyNot' in found) throw new Error(`No mount namespace can be made: ${found.whyNot}`);
  return [...found.wrapper, from, over, cwd, ...argv];
}
