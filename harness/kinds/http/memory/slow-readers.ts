import { greatest, max, mean } from 'd3-array';
import type { History } from '../../../core/history/history.js';
import { between, lastUntil } from '../../../core/primitives/by-time.js';
import { BYTES_PER_MIB } from '../../../core/primitives/units.js';

/** What the worker's memory did while clients read nothing of their responses. */
export interface SlowReaderCost {
  readonly clients: number;
  readonly responseMiB: number;
  readonly risenMiB: number;
  /** The worker held most of each response. */
  readonly buffers: boolean;
}

/** The kernel's buffers take up to about this much of a response, so a smaller one need never wait in the worker. */
export const KERNEL_BUFFER_MIB = 6;
const LEAST_RISE_MIB = { usual: 32, Java: 256 } as const;
/** A worker that waits for its clients has made only what the kernel took. */
const LEAST_SHARE_HELD = 0.6;

/** Of the first slow readers that got large responses, together with all that waited at the same time. */
export function slowReaderCost(history: History): SlowReaderCost | undefined {
  const large = history.all('read-slowly').filter(({ bytes }) => bytes >= KERNEL_BUFFER_MIB * BYTES_PER_MIB);
  const first = greatest(large, ({ beganMs }) => -beganMs);
  if (!first) return undefined;
  const resumedMs = first.beganMs + first.waitedMs;
  const waiting = large.filter(({ beganMs }) => beganMs < resumedMs);
  const generation = history.generationAt(first.beganMs);
  const readings = history.all('measured').filter((reading) => reading.generation === generation?.number);
  const current = readings.filter(({ peak }) => !peak);
  const sentMs = lastUntil(history.all('phase-began'), first.beganMs)?.atMs ?? 0;
  const before = lastUntil(current, Math.max(sentMs, generation?.readyMs ?? 0)) ?? current[0];
  const highestMiB = max(between(current, first.beganMs, resumedMs), ({ rssMiB }) => rssMiB);
  if (!before || highestMiB === undefined) return undefined;

  const responseMiB = (mean(waiting, ({ bytes }) => bytes) ?? 0) / BYTES_PER_MIB;
  const risenMiB = highestMiB - before.rssMiB;
  const leastMiB = LEAST_RISE_MIB[generation?.runtime === 'Java' ? 'Java' : 'usual'];
  const heldMiB = waiting.length * Math.max(KERNEL_BUFFER_MIB, LEAST_SHARE_HELD * responseMiB);
  return {
    clients: waiting.length,
    responseMiB,
    risenMiB,
    buffers: waiting.length > 1 && risenMiB >= Math.max(leastMiB, heldMiB),
  };
}
