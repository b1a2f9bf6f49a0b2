import type { History } from '../../core/history/history.js';
import { pluralise } from '../../core/primitives/format.js';
import { LazyList } from '../../core/primitives/lazy-list.js';
import type { WorkItem, WorkItems } from '../work-items.js';
import { backlogOf, type MessageResult, queueResults } from './message-results.js';

export function queueWorkItems(_: unknown, history: History): WorkItems<MessageResult & WorkItem> {
  const { messages } = queueResults(history);
  return {
    all: LazyList.of(messages).filter((message): message is MessageResult & WorkItem => message.outcome !== undefined),
    backlog: backlogOf(history),
    detailOf: ({ key, site, origin, deliveries }) => ({
      how: pluralise(deliveries, 'delivery', 'deliveries'),
      why: site === undefined ? `for key ${key}, in place of message ${origin}` : `for key ${key}, from ${site}`,
    }),
  };
}
