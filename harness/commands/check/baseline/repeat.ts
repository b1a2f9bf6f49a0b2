/** One run cannot tell an error that is gone from one that comes and goes. */

import { greatest, sum } from 'd3-array';
import { coversFinding, errorName } from '../../../judge/baseline/error-names.js';
import type { Drill, Ran } from '../drill.js';
import { type Drilled, findingsOf } from '../drill-result.js';
import { errorsOf, evidenceOn } from './evidence.js';
import type { Entry } from './file.js';

export const TRIES = 3;

export interface Gate {
  readonly entries: readonly Entry[];
  readonly accept?: true;
}

/** Runs a drill again while an accepted error stays away, or to let `--accept` see a race. The worst run is the result. */
export async function repeatDrill(
  drill: Drill,
  { entries, accept }: Gate,
  run: () => Promise<Ran | undefined>,
): Promise<Drilled | undefined> {
  const expected = entries.filter((entry) => entry.drill === drill.name && !entry.intermittent);
  const first = await run();
  if (!first) return undefined;
  const tries = [first];
  const isDecided = ({ run: { result } }: Ran): boolean =>
    result.ending === 'complete' && result.verdict !== 'inconclusive';
  const wantsAnother = (): boolean =>
    (accept && drill.races && isDecided(first) && !drill.rulesOut?.(drill, first)) ||
    expected.some((entry) => tries.every((each) => evidenceOn(entry, drill, each.run) === 'absent'));
  while (tries.length < TRIES && wantsAnother()) {
    const again = await run();
    if (!again) break;
    tries.push(again);
  }

  // A new error outweighs any number of accepted ones.
  const weight = (ran: Ran): number =>
    sum(errorsOf(ran.run), (error) => (coversFinding(expected.map(errorName), error) ? 1 : 100));
  const worst = greatest(tries.filter(isDecided), weight) ?? first;
  return { ...worst, findings: findingsOf(worst.run), tries: tries.map((each) => each.run) };
}
