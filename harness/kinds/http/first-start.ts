import { describeExit } from '../../core/history/generation.js';
import type { History } from '../../core/history/history.js';
import type { Finding } from '../../judge/rule.js';
import { startFailed } from './findings/shared/first-start.js';
import type { HttpPlan } from './plan.js';

const OF_A_FAILED_START = ['stale-state-blocks-start', 'start-race', 'alive-but-not-serving'];

/** A run whose `firstStart` was not carried out, or failed in a way that no finding names, must not pass. */
export function whyFirstStartIsUnjudged(
  { firstStart }: HttpPlan,
  history: History,
  findings: readonly Finding[],
): string | undefined {
  if (history.ending?.reason !== 'complete' || findings.some(({ code }) => OF_A_FAILED_START.includes(code)))
    return undefined;
  const exit = history.generations[0]?.exit;
  if (firstStart?.does === 'kill' && history.all('start-killed').length === 0 && exit)
    return `the worker ${describeExit(exit)} before it could be killed`;
  if (!startFailed(history)) return undefined;
  return history.generations.length === 1 && exit
    ? `the worker ${describeExit(exit)}, and was not started again. Set supervisor.restart.when to always`
    : 'no worker got ready after the first start, for a reason that only its output may show';
}
