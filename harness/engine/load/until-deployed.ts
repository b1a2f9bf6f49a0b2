import { LIMITS } from '../../core/config/limits.js';
import type { RunContext } from './run-context.js';

/** So that the last new replica gets load too. */
const AFTER_DEPLOY_MS = 1000;

/**
 * Returns a function that says whether a phase with `until: deployed` goes on at a planned time. It waits for a deploy to
 * begin for no longer than a worker may take to start, beyond the time that the experiment sets.
 */
export function whileDeploying({ world: { journal }, plan }: RunContext): (plannedMs: number, sent: number) => boolean {
  const patienceMs = plan.deploys.longestWaitMs + plan.worker.ready.timeoutMs;
  let [fired, ended, latestMs] = [0, 0, 0];
  const deployFaults = new Set<number>();
  journal.on('phase-began', ({ atMs }) => {
    latestMs = atMs;
  });
  journal.on('fault-fired', ({ fault, do: action }) => {
    if (action !== 'deploy') return;
    deployFaults.add(fault);
    fired++;
  });
  const end = (atMs: number): void => {
    [ended, latestMs] = [ended + 1, atMs];
  };
  journal.on('deploy-ended', ({ atMs }) => end(atMs));
  journal.on('fault-failed', ({ fault, atMs }) => deployFaults.has(fault) && end(atMs));
  return (plannedMs, sent) =>
    sent < LIMITS.requests &&
    (ended < fired || plannedMs < latestMs + (fired < plan.deploys.count ? patienceMs : AFTER_DEPLOY_MS));
}
