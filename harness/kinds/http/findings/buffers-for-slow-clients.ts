import { formatNumber, pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { formatMiB } from '../../shared/process/memory/format-mib.js';
import { slowReaderCost } from '../memory/slow-readers.js';

export const buffersForSlowClients: ProcessRule = {
  severity: 'warning',
  title: 'The worker holds a whole response in memory for each client that is slow to read',
  cause: 'The handler builds the whole body first, or writes without waiting for the socket to take what it wrote.',
  fix: 'Stream the response, and make the next piece only when the client has taken the last.',
  detail:
    'Found when several clients with `readAfter` get responses of 6 MiB or more, and memory rises by most of their size while ' +
    'they read nothing. One body that all the responses share is no finding.',
  fixIn: {
    Node: "Use stream.pipeline(source, response), or wait for 'drain' when response.write() returns false.",
    Python: 'Return a generator or a streaming response. With asyncio, await writer.drain() after each write.',
    Go: 'Write to the ResponseWriter as you go, with io.Copy or an encoder, in place of a bytes.Buffer.',
  },
  timingIndependent: true,
  detect({ history, plan }) {
    const cost = slowReaderCost(history);
    if (!cost?.buffers) return undefined;
    const { clients, responseMiB, risenMiB } = cost;
    const eachMiB = risenMiB / clients;
    const targetMiB = plan.supervisor.memory?.limitMiB ?? Math.max(1024, 2 ** Math.ceil(Math.log2(2 * risenMiB)));
    return (
      `While ${pluralise(clients, 'client')} read nothing of their ${formatMiB(responseMiB)} responses, memory rose by ${formatMiB(risenMiB)}. ` +
      `At ${formatMiB(eachMiB)} each, ${formatNumber(Math.ceil(targetMiB / eachMiB))} such clients take ${formatMiB(targetMiB)}.`
    );
  },
};
