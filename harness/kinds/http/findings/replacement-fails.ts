import type { GenerationRecord } from '../../../core/history/history.js';
import type { Request } from '../../../core/history/request-table.js';
import { isServerError } from '../../../core/history/status.js';
import { countRequests, formatDuration, pluralise } from '../../../core/primitives/format.js';
import type { LazyList } from '../../../core/primitives/lazy-list.js';
import { memoise } from '../../../core/primitives/memoise.js';
import { highest } from '../../../core/primitives/statistics.js';
import type { Evidence, ProcessRule } from '../../shared/process/evidence.js';
import type { Loss } from '../../shared/process/losses.js';
import { describeFailures } from './shared/losses-before-faults.js';

export const replacementFails: ProcessRule = {
  severity: 'error',
  title: 'After a restart or a deploy, the new worker is ready and answers nothing',
  cause:
    'The new release is broken, or the new worker cannot use what the old one left, or was ready too early and would have answered later.',
  fix: "Read the worker's log. Make the readiness route fail while real requests would.",
  detail: 'Found when a new worker fails every request on a route that was answered before it started.',
  timingIndependent: true,
  losses: (evidence) => unanswered(evidence),

  adviceFor: (evidence) =>
    isDeployed(unanswered(evidence).first?.generation, evidence)
      ? undefined
      : {
          cause:
            'The same program answered before. The new worker lacks something that the old one held or left in a damaged state, or was ready too early and would have answered later.',
        },
  detect(evidence) {
    const all = unanswered(evidence);
    const { generation, request } = all.first ?? {};
    if (!generation || !request) return undefined;
    const lost = all.filter((loss) => loss.request.route === request.route);
    const lastMs = highest(lost.map((loss) => loss.request.sentMs - (loss.generation?.upMs ?? 0))) ?? 0;
    const workers = new Set(lost.map((loss) => loss.generation)).size;
    const route = request.route === undefined ? '' : ` on ${request.route}`;
    return `After the ${isDeployed(generation, evidence) ? 'deploy' : 'restart'}, ${pluralise(workers, 'new worker')} answered nothing${route}, though an earlier worker had. ${countRequests(lost.length)} failed (${describeFailures(lost)}), up to ${formatDuration(Math.max(0, lastMs))} after readiness.`;
  },
};

const isDeployed = (generation: GenerationRecord | undefined, { history }: Evidence): boolean =>
  history.all('deploy-ended').some(({ started }) => started.includes(generation?.replica ?? 0));

/** The losses, with no fault to blame, of each generation that never answered a route which an earlier one had. */
const unanswered = memoise(({ history, losses, plan }: Evidence): LazyList<Loss> => {
  // A refused login is the load's own session, which lostSessionNotice explains.
  const mayBeSession = ({ status }: Request): boolean =>
    plan.login.length > 0 && status !== undefined && !isServerError(status);
  const failed = losses.to('none').filter(({ request }) => !mayBeSession(request));
  if (failed.length === 0) return failed;

  const routes = new Map<string | undefined, { firstMs: number; by: Set<GenerationRecord | undefined> }>();
  for (const request of history.requests) {
    if (request.outcome !== 'answered') continue;
    const answers = routes.get(request.route) ?? { firstMs: request.endedMs, by: new Set() };
    routes.set(request.route, answers);
    answers.by.add(history.generationOf(request));
  }
  return failed.filter(({ request, generation }) => {
    const answers = routes.get(request.route);
    if (!answers || generation?.upMs === undefined) return false;
    return answers.firstMs < generation.upMs && generation.number > plan.worker.replicas && !answers.by.has(generation);
  });
});
