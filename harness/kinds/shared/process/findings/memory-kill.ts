import { signalFor } from '../../../../history/generation.js';
import { fixtureOf } from '../../../../launchers/fixture/launcher.js';
import { pluralise, requestsWere } from '../../../../primitives/format.js';
import type { ProcessRule } from '../evidence.js';

export const memoryKill: ProcessRule = {
  severity: 'error',
  title: 'The worker was killed for going over its memory limit',
  cause: 'A hard limit ends the process with SIGKILL, which leaves no chance to finish anything.',
  fix: 'Bound what the worker holds, with a soft limit or a cap on concurrent requests, or raise supervisor.memory.limit.',
  detail:
    'A memory kill costs whatever is in flight at that moment, and memory is usually highest when most is in flight. ' +
    "Keep the hard limit as a last defence, above a soft one that lives in the application. exitdrill polls the tree's " +
    "RSS, so a spike between two readings goes unseen; the kernel's OOM killer would not miss it.",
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
  detect({ history, losses, metrics, plan }) {
    const { memory } = plan.supervisor;
    const kills = history.generations.filter((generation) => signalFor(generation, 'memory')).length;
    if (kills === 0 || !memory) return undefined;
    const peak =
      memory.source !== 'reported'
        ? `had ${metrics.peakRssMiB} MiB resident`
        : `reported ${metrics.peakReportedMiB} MiB`;
    const lost = losses.to('memory-kill').length;
    const often = kills > 1 ? ` ${pluralise(kills, 'time')}` : '';
    return `The worker ${peak} against a limit of ${Number(memory.limitMiB.toFixed(1))} MiB, and was ${memory.action === 'kill' ? 'killed' : 'stopped'}${often}.${plan.load.length > 0 ? ` ${requestsWere(lost)} lost with it.` : ''}`;
  },
};
