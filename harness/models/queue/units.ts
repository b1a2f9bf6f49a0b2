import type { History } from '../../judge/ledger.js';
import { LazyList } from '../../judge/long-list.js';
import { pluralise } from '../../judge/wording.js';
import type { WorkItem, WorkItems } from '../../report/units.js';
import { backlogOf, type MessageResult, queueResults } from './books.js';

export function queueWorkItems(_: unknown, history: History): WorkItems<MessageResult & WorkItem> {
  const { entries } = queueResults(history);
  return {
    all: LazyList.of(entries).filter((entry): entry is MessageResult & WorkItem => entry.outcome !== undefined),
    backlog: backlogOf(history),
    detailOf: ({ key, site, origin, deliveries }) => ({
      how: pluralise(deliveries, 'delivery', 'deliveries'),
      why: site === undefined ? `for key ${key}, in place of message ${origin}` : `for key ${key}, from ${site}`,
    }),
  };
}
