import { signalFor } from '../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import type { ProcessPlan } from './plan.js';

/**
 * The generations that were ended for their memory, and those whose peak was over a hard limit but which ended, or whose
 * run did, before the SIGKILL could be sent. The kernel would have been in time.
 */
export function overMemoryLimit(history: History, { supervisor: { memory } }: ProcessPlan): GenerationRecord[] {
  const limitMiB = memory?.action === 'kill' && memory.source !== 'reported' ? memory.limitMiB : Infinity;
  const over = new Set(
    history.all('measured').flatMap(({ generation, rssMiB }) => (rssMiB > limitMiB ? generation : [])),
  );
  return history.generations.filter((generation, index) => over.has(index + 1) || signalFor(generation, 'memory'));
}
