import { groups } from 'd3-array';
import type { History } from '../../../../core/history/history.js';
import { firstFew, formatDuration, formatList, withFullStop } from '../../../../core/primitives/format.js';
import type { ProcessRule } from '../evidence.js';
import { brokenInvariants } from '../invariants.js';

const MOST_FAULTS_NAMED = 5;

export const invariantBroken: ProcessRule = {
  severity: 'error',
  title: 'An invariant held before the load, and is broken after the faults',
  cause:
    'A fault came between two changes that belong together, or the system takes longer to catch up than the invariant allows.',
  fix: 'Make the changes in one transaction, or record the second with the first and carry it out later. If the system does catch up, raise within.',
  detail:
    'Found when an invariant is still broken after a running worker has had `within` to catch up. Time spent waiting for a core ' +
    'does not count. An invariant that could not be asked is not broken, and keeps the run from passing.',
  timingIndependent: true,
  countedIn: ['invariantsBroken'],
  about: ({ history }) => brokenInvariants(history).map(({ name }) => name),
  detect({ history }) {
    const broken = brokenInvariants(history);
    if (broken.length === 0) return undefined;
    const faults = faultsIn(history);
    return [
      ...broken.map(({ name, seen = '' }) => `"${name}" is broken: ${withFullStop(seen)}`),
      faults ? `The faults before that: ${faults}.` : 'No fault had fired.',
    ].join(' ');
  },
  adviceFor: ({ history }) =>
    faultsIn(history)
      ? undefined
      : {
          cause:
            'The load alone breaks the invariant, or the system takes longer to catch up than the invariant allows, or the invariant is true only of an empty store.',
          fix: 'Look for a race between concurrent requests or items, and check the invariant. If the system does catch up, raise within.',
        },
};

/** Empty if none fired. */
function faultsIn(history: History): string {
  const named = groups(history.all('fault-fired'), ({ fault }) => fault).flatMap(([, [first, ...more]]) => {
    if (!first) return [];
    const times = more.length > 0 ? `${more.length + 1} times from` : 'at';
    return `${first.do}${first.service ? ` of ${first.service}` : ''} ${times} ${formatDuration(first.atMs)}`;
  });
  return formatList(firstFew(named, MOST_FAULTS_NAMED));
}
