import { signalFor } from '../../../../core/history/generation.js';
import { pluralise, requestsWere } from '../../../../core/primitives/format.js';
import { fixtureOf } from '../../../../engine/launchers/fixture/launcher.js';
import type { ProcessRule } from '../evidence.js';
import { overMemoryLimit } from '../over-memory-limit.js';

export const memoryKill: ProcessRule = {
  severity: 'error',
  title: 'The worker was killed for going over its memory limit',
  cause: 'The worker leaks, holds too much at once, or needs more than the limit allows.',
  fix: 'Bound what the worker holds, with a soft limit or a cap on concurrent requests, or raise supervisor.memory.limit.',
  detail:
    'A memory kill costs whatever is in flight. exitdrill reads the ' +
    "kernel's record of each process's peak, so a short spike counts too. Its SIGKILL comes up to 50 ms after the spike, " +
    'where the OOM killer acts at once and may cost more requests.',
  fixIn: {
    Node: 'Give caches a size limit. --max-old-space-size bounds only the heap, not Buffers.',
    Python: "Give caches a maxsize. gunicorn's --max-requests replaces a growing worker between requests.",
    Go: 'Set GOMEMLIMIT somewhat below the hard limit, so that the collector works harder before the kill.',
  },

  adviceFor: ({ plan }) =>
    fixtureOf(plan.worker.program)?.softLimitBytes !== undefined
      ? {
          fix: 'Lower the soft limit, which did not keep the worker under the hard one, or raise supervisor.memory.limit.',
        }
      : undefined,
  timingIndependent: true,
  countedIn: ['memoryKills'],
  losses: ({ losses }) => losses.to('memory-kill'),
  detect({ history, losses, metrics, plan }) {
    const { memory } = plan.supervisor;
    const over = overMemoryLimit(history, plan);
    if (over.length === 0 || !memory) return undefined;
    const peak =
      memory.source !== 'reported'
        ? `had ${metrics.peakRssMiB} MiB resident`
        : `reported ${metrics.peakReportedMiB} MiB`;
    const seen = `The worker ${peak} against a limit of ${Number(memory.limitMiB.toFixed(1))} MiB`;
    const kills = over.filter((generation) => signalFor(generation, 'memory')).length;
    if (kills === 0) return `${seen}. It ended before exitdrill could kill it, but the kernel would have.`;
    const lost = losses.to('memory-kill').length;
    const often = kills > 1 ? ` ${pluralise(kills, 'time')}` : '';
    const ended = `${seen}, and was ${memory.action === 'kill' ? 'killed' : 'stopped'}${often}`;
    if (lost === 0 && over.every(({ upMs }) => upMs === undefined)) return `${ended} before it was ready.`;
    return `${ended}.${plan.load.length > 0 ? ` ${requestsWere(lost)} lost with it.` : ''}`;
  },
};
