import type { Ledger } from '../judge/ledger.js';
import { LongList } from '../judge/long-list.js';
import { counted } from '../judge/wording.js';
import type { Unit, Units } from '../report/units.js';
import { type Account, accountsOf, timesOf } from './books.js';
import { disruptionsIn, firstBetween } from './disruptions.js';
import type { JobsPlan } from './plan.js';

/** An item runs from its first start to the line that decided its outcome, or to the end of the run. */
export function itemUnits(plan: JobsPlan, ledger: Ledger): Units<Unit & { readonly account: Account }> {
  const plannedMs = ledger.all('phase-began')[0]?.atMs;
  const disruptions = disruptionsIn(ledger);
  const unitOf = (account: Account, index: number): Unit & { readonly account: Account } => {
    const endedMs = account.lines.findLast(
      ({ verb }) =>
        verb === (account.outcome === 'failed' || account.outcome === 'cancelled' ? account.outcome : 'done'),
    )?.atMs;
    return {
      id: index + 1,
      plannedMs: plannedMs ?? 0,
      writtenMs: timesOf(account, 'start')[0],
      endedMs: endedMs ?? ledger.endMs,
      outcome: account.outcome,
      account,
    };
  };
  return {
    all: LongList.of(plannedMs === undefined ? [] : accountsOf(plan, ledger)).map(unitOf),
    detailOf({ account, writtenMs = Infinity, endedMs }) {
      const startsMs = timesOf(account, 'start');
      const untroubled = account.outcome === 'completed' && startsMs.length <= 1;
      const disruption = untroubled ? undefined : firstBetween(disruptions, writtenMs, endedMs);
      return {
        name: account.id,
        how: `${counted(startsMs.length, 'start')}, ${timesOf(account, 'done').length} done`,
        why: disruption && `and under way when ${disruption.what}`,
        startsMs: startsMs.slice(0, 20),
      };
    },
  };
}
