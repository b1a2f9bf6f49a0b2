import { bytes, mapDefined, ms } from '../primitives/amounts.js';
import type { WorkerSettings } from '../supervisor/worker-schema.js';
import type { WorkerVersion } from './experiment.js';

/** What a worker, or a deploy's new release, runs. */
export function programOf({
  fixture,
  command,
}: Pick<WorkerSettings, 'fixture' | 'command'>): WorkerVersion['program'] | undefined {
  if (!fixture) return command === undefined ? undefined : { command };
  const { work, stagger, memoryPerRequest, softLimit, ...rest } = fixture;
  return {
    fixture: {
      ...rest,
      workMs: ms(work),
      staggerMs: ms(stagger),
      bytesPerRequest: bytes(memoryPerRequest),
      softLimitBytes: mapDefined(softLimit, bytes),
    },
  };
}
