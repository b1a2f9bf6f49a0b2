import type { Ledger } from '../../judge/ledger.js';
import { LongList } from '../../judge/long-list.js';
import { counted } from '../../judge/wording.js';
import type { Unit, Units } from '../../report/units.js';
import { backlogOf, booksOf, type Entry } from './books.js';

export function messageUnits(_: unknown, ledger: Ledger): Units<Entry & Unit> {
  const { entries } = booksOf(ledger);
  return {
    all: LongList.of(entries).filter((entry): entry is Entry & Unit => entry.outcome !== undefined),
    backlog: backlogOf(ledger),
    detailOf: ({ key, site, origin, deliveries }) => ({
      how: counted(deliveries, 'delivery', 'deliveries'),
      why: site === undefined ? `for key ${key}, in place of message ${origin}` : `for key ${key}, from ${site}`,
    }),
  };
}
