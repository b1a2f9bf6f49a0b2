import type { EventOf } from '../../../../core/history/events.js';
import type { GenerationRecord, History } from '../../../../core/history/history.js';
import { statusName } from '../../../../core/history/status.js';
import { pluralise } from '../../../../core/primitives/format.js';
import type { Margin } from '../../../../judge/waiting.js';
import { limitRanOut } from '../../../../judge/waiting.js';
import type { Evidence } from '../../../shared/process/evidence.js';

type Failure = EventOf<'probe-failed'>;

export const firstStoppedByProbe = ({ generations }: History): GenerationRecord | undefined =>
  generations.find(({ stopping }) => stopping?.reason === 'liveness');

/** The failures of the probe, liveness or start-up, that a generation failed last. */
export function failedProbesOf({ number }: GenerationRecord, history: History): Failure[] {
  const failed = history
    .all('probe-failed')
    .filter(({ generation, probe }) => generation === number && probe !== 'ready');
  return failed.filter(({ probe }) => probe === failed.at(-1)?.probe);
}

/** "3 liveness probes (timeout)". */
export function describeFailedProbes(failures: readonly Failure[]): string {
  const last = failures.at(-1);
  return `${pluralise(failures.length, `${last?.probe === 'startup' ? 'start-up' : 'liveness'} probe`)} (${statusName(last?.result)})`;
}

/** For the rules that rest on probes which failed in a row. */
export function marginOfProbes({ history, plan: { supervisor } }: Evidence): Margin | undefined {
  const generation = firstStoppedByProbe(history);
  if (!generation?.stopping) return undefined;
  const failed = failedProbesOf(generation, history);
  const { failures = 1, timeoutMs = 0 } = supervisor[failed[0]?.probe === 'startup' ? 'startup' : 'liveness'] ?? {};
  return limitRanOut(
    (failed.at(-failures)?.atMs ?? 0) - timeoutMs,
    generation.stopping.atMs,
    'while the probes failed',
  );
}
