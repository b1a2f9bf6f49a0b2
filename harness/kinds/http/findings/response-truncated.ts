import { pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { stopLosses } from './shared/stop-losses.js';
import { describeStop } from './shared/stops.js';

export const responseTruncated: ProcessRule = {
  severity: 'error',
  title: 'The worker stops in the middle of a response',
  cause:
    'The worker counts a response as finished before its last byte has left the process, gives up on a deadline of its own, or does not wait at all.',
  fix: 'On the stop signal, wait until every response has been written out, and only then close its connection.',
  detail:
    'Found when a response that had begun ends early after the stop signal, with no SIGKILL. The exit code is often 0. ' +
    "A small body fits the kernel's buffers and is safe once written, so this shows with large bodies and slow readers. " +
    'A response with no length counts if it is clearly shorter than the whole responses to the same request.',
  fixIn: {
    Node: 'server.close() takes a connection for idle as soon as res.end() is called, and destroys it with the body still queued.',
    Python:
      'With asyncio, await writer.drain() and writer.wait_closed() before the task ends, and await those tasks before exiting.',
    Go: 'Use srv.Shutdown(ctx), not srv.Close(), with a timeout that allows for your slowest download.',
    nginx: 'Stop it with SIGQUIT. SIGTERM and SIGINT are its fast shutdown.',
    gunicorn: 'gunicorn drains only on SIGTERM. SIGINT and SIGQUIT are its quick shutdown.',
    uvicorn: 'uvicorn drains on SIGTERM and SIGINT, unless the application replaces its handlers.',
  },
  recipeIn: ['Node', 'Next.js', 'NestJS', 'Python', 'uWSGI', 'Go', 'Ruby', 'Java'],
  needs: 'stop-signal',
  timingIndependent: true,
  hides: { 'close-race': 'symptom', 'no-goaway': 'symptom' },
  countedIn: ['dropped'],

  detect(evidence) {
    const cut = stopLosses(evidence).truncated;
    return (
      cut.first &&
      `The worker ${describeStop(cut.first)}, cutting off ${pluralise(cut.length, 'response')} part of the way through.`
    );
  },
};
