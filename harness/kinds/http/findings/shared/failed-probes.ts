import type { Margin } from '../../../../judge/waiting.js';
import { limitRanOut } from '../../../../judge/waiting.js';
import type { Evidence } from '../../../shared/process/evidence.js';

/** For the rules that rest on liveness probes which failed in a row. */
export function marginOfProbes({ history, plan }: Evidence): Margin | undefined {
  const { stopping, number } = history.generations.find((each) => each.stopping?.reason === 'liveness') ?? {};
  const { failures = 1, timeoutMs = 0 } = plan.supervisor.liveness ?? {};
  const failed = history
    .all('probe-failed')
    .filter(({ generation, probe }) => generation === number && probe === 'liveness');
  return (
    stopping && limitRanOut((failed.at(-failures)?.atMs ?? 0) - timeoutMs, stopping.atMs, 'while the probes failed')
  );
}
