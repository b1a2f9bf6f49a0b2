import { group } from 'd3-array';
import type { Life } from '../ledger.js';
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
    const probes = group(
      ledger.all('probe-failed').filter(({ probe }) => probe === 'liveness'),
      ({ generation }) => generation,
    );
    const failingSinceMs = new Map<Life | undefined, number>();
    for (const life of ledger.lives) {
      const failed = probes.get(life.generation) ?? [];
      if (life.stopping?.reason === 'liveness' && failed.at(-1)?.result === 'timeout' && frozenSpans(life).length === 0)
        failingSinceMs.set(life, failed.at(-failures)?.atMs ?? Infinity);
    }
    if (failingSinceMs.size === 0) return undefined;

    const answeredBy = ledger.requests
      .filter(
        (request) =>
          request.outcome === 'answered' && request.endedMs > (failingSinceMs.get(ledger.lifeOf(request)) ?? Infinity),
      )
      .map((request) => ledger.lifeOf(request));
    const answered = answeredBy.filter((life) => life === answeredBy.first).length;
    return answered > 0
      ? `The worker was stopped for failing ${counted(failures, 'liveness probe')} in a row, yet it answered ${requests(answered)} after the first of them.`
      : undefined;
  },
};
