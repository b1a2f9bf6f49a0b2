/** How busy the machine was, and how that was weighed. Only --verbose and a fold of the report say this. */

import { formatDuration } from '../../core/primitives/format.js';
import { excessesIn } from '../../judge/disturbance.js';
import { SAFETY_FACTOR } from '../../judge/waiting.js';
import type { Judgement, RunResult } from '../../kinds/experiment/result.js';
import { displayPath } from '../../storage/files/text-file.js';

export type WithNoise = Judgement & Partial<Pick<RunResult, 'earlierAttempts'>>;

const DELAYS = {
  waitMs: (time) => `In the worst half second, other programs kept the run waiting for a CPU for ${time} in all.`,
  stealMs: (time) => `In the worst half second, the host of this virtual machine took a CPU away for ${time}.`,
  throttledMs: (time) =>
    `In the worst half second, the CPU limit of this container or cgroup stopped the run for ${time}.`,
  lagMs: (time) => `A timer of exitdrill fired ${time} late.`,
} satisfies Record<string, (time: string) => string>;

/** Sentences. None for a run that no machine could disturb. */
export function describeNoise(run: WithNoise): string[] {
  const { world, ending, disturbance, earlierAttempts = [] } = run;
  if (world === 'simulated' || ending === 'not-run') return [];
  const { sendLagP99Ms } = run.metrics;
  const state = {
    calm: 'The machine was not busy.',
    disturbed: 'The machine was busy.',
    unknown: 'How busy the machine was could not be measured.',
  }[disturbance.state];
  return [
    state,
    ...excessesIn(disturbance).map((delay) => DELAYS[delay](formatDuration(disturbance[delay] ?? 0))),
    ...(disturbance.state === 'disturbed' ? describeWeighing(run) : []),
    ...(sendLagP99Ms
      ? [`99% of the requests were sent within ${formatDuration(sendLagP99Ms)} of their planned time.`]
      : []),
    ...(earlierAttempts.length > 0 ? [`Earlier attempts: ${earlierAttempts.map(displayPath).join(', ')}`] : []),
  ];
}

function describeWeighing({ verdict, weighing }: Judgement): string[] {
  if (!weighing) return verdict === 'pass' ? ['The run passed all the same.'] : [];
  const { waitedMs, during, marginMs, stands } = weighing;
  return [
    `That caused a delay of up to ${formatDuration(waitedMs)} ${during}.`,
    `A delay of ${formatDuration(marginMs / SAFETY_FACTOR)} could explain the failure, so ${stands ? 'the machine is not to blame' : 'the machine may be to blame'}.`,
  ];
}
