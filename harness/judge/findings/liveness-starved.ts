import { frozenSpans } from '../life.js';
import { counted, requests } from '../wording.js';
import type { Rule } from './rule.js';

export const livenessStarved: Rule = {
  severity: 'error',
  title: 'Under load the worker misses its liveness probe, and is stopped though it is healthy',
  cause: 'The probe waits in the same queue as the work, so being busy looks like being dead.',
  fix: 'Answer the probe apart from the work, or give it a longer timeout and more failures. Shed load through readiness instead.',
  detail:
    'Found when the probe has the worker stopped, and the worker answered requests after the probes began to fail. The ' +
    'restart moves its load onto the other replicas, which then miss their probes in turn.',
  fixIn: {
    Node: 'Move CPU-bound work to worker threads, so that the event loop stays free.',
    Python:
      'Give gunicorn more threads than it gets concurrent requests. With asyncio, keep blocking calls off the loop.',
    Go: "Keep the probe's handler outside any limiter or lock that requests share.",
  },
  explains: ['worker-hung'],

  detect({ ledger, plan }) {
    const failures = plan.supervisor.liveness?.failures ?? 1;
    for (const life of ledger.lives.filter(
      (each) => each.stopping?.reason === 'liveness' && frozenSpans(each).length === 0,
    )) {
      const failed = ledger
        .all('probe-failed')
        .filter(({ generation, probe }) => generation === life.generation && probe === 'liveness');
      const sinceMs = failed.at(-1)?.result === 'timeout' ? (failed.at(-failures)?.atMs ?? Infinity) : Infinity;
      const answered = ledger.requests.filter(
        ({ outcome, writtenMs = 0, endedMs, replica }) =>
          outcome === 'answered' && endedMs > sinceMs && ledger.lifeAt(writtenMs, replica) === life,
      );
      if (answered.length > 0) {
        return `The worker was stopped for failing ${counted(failures, 'liveness probe')} in a row, yet it answered ${requests(answered.length)} after the first of them.`;
      }
    }
    return undefined;
  },
};
