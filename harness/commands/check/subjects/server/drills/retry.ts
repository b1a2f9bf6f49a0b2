import type { History } from '../../../../../core/history/history.js';
import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, BURST, OUTCOMES, RESTART } from './shared/parts.js';

export const retry: ServerDrill = {
  name: 'retry',
  group: 'crash',
  description: 'A crash just after work is committed; then every request is sent again with its Idempotency-Key.',
  option: { given: ({ effects }) => effects, usage: '--effects', tries: 'a retry after a crash' },
  skipAfter: ['port-not-reusable'],
  skipFor: (_control, _target, later) =>
    later.some(commitsAfterReplying)
      ? 'the server commits well after it replies, so a crash cannot lose the reply to committed work'
      : undefined,
  spec: (timings) => {
    const keyed = { burst: BURST, sends: 'write' as const, headers: { 'Idempotency-Key': 'exitdrill-{run}-{n}' } };
    return {
      supervisor: RESTART,
      effects: true,
      load: [afterWarmUp(timings, keyed), afterWarmUp(timings, { ...keyed, start: 'restarted' })],
      // The warm-up commits too.
      faults: [
        { do: 'kill', target: 'tree', when: { done: timings.warmsUp ? 2 : 1 }, after: '10ms', needsInFlight: true },
      ],
      varies: OUTCOMES,
    };
  },
  advice: 'The server must append "done KEY" to that file when it commits, some time before it replies',
};

/** A line of the effects file may be read this much later than a response that followed it. */
const READ_WITHIN_MS = 50;

function commitsAfterReplying(history: History): boolean {
  const firstDone = history.all('effect').find(({ verb }) => verb === 'done');
  const firstWrite = history.requests.find(({ write, outcome }) => write !== undefined && outcome === 'answered');
  return firstDone !== undefined && firstWrite !== undefined && firstDone.atMs > firstWrite.endedMs + READ_WITHIN_MS;
}
