import { group } from 'd3-array';
import { lastFreeze } from '../../../core/history/generation.js';
import type { GenerationRecord } from '../../../core/history/history.js';
import { countRequests, pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { marginOfProbes } from './shared/failed-probes.js';

export const livenessStarved: ProcessRule = {
  severity: 'error',
  title: 'Under load the worker misses its liveness probe, and is stopped though it still answers',
  cause: "The probe waits behind the work, or the probe's own route is slow.",
  fix: 'Answer the probe apart from the work, or give it a longer timeout and more failures. Shed load through readiness instead.',
  detail:
    'Found when the probe has the worker stopped, and the worker answered requests after the probes began to fail. The ' +
    'restart moves its load onto the other replicas.',
  fixIn: {
    Node: 'Move CPU-bound work to worker threads, so that the event loop stays free.',
    Python:
      'Give the server more threads than it gets concurrent requests. With asyncio, keep blocking calls off the loop.',
    Go: "Keep the probe's handler outside any limiter or lock that requests share.",
  },
  hides: { 'worker-hung': 'symptom' },

  margin: marginOfProbes,
  countedIn: ['livenessKills'],
  losses: ({ losses }) => losses.to('hang'),
  detect({ history, plan }) {
    const { failures = 1, timeoutMs = 0 } = plan.supervisor.liveness ?? {};
    const probes = group(
      history.all('probe-failed').filter(({ probe }) => probe === 'liveness'),
      ({ generation }) => generation,
    );
    const failingSinceMs = new Map<GenerationRecord | undefined, number>();
    for (const generation of history.generations) {
      const failed = probes.get(generation.number) ?? [];
      const sinceMs = failed.at(-failures)?.atMs ?? Infinity;
      if (
        generation.stopping?.reason === 'liveness' &&
        failed.at(-1)?.result === 'timeout' &&
        !lastFreeze(generation, sinceMs - timeoutMs, generation.stopping.atMs)
      )
        failingSinceMs.set(generation, sinceMs);
    }
    if (failingSinceMs.size === 0) return undefined;

    const answeredBy = history.requests
      .filter(
        (request) =>
          request.outcome === 'answered' &&
          request.endedMs > (failingSinceMs.get(history.generationOf(request)) ?? Infinity),
      )
      .map((request) => history.generationOf(request));
    const answered = answeredBy.filter((generation) => generation === answeredBy.first).length;
    const [inARow, first] = failures === 1 ? ['', 'it'] : [' in a row', 'the first of them'];
    return answered > 0
      ? `The worker was stopped for failing ${pluralise(failures, 'liveness probe')}${inARow}, yet it answered ${countRequests(answered)} after ${first}.`
      : undefined;
  },
};
