import { gzipSync } from 'node:zlib';
import type { History } from '../../core/history/history.js';
import { logOf } from '../timeline/log.js';
import type { Timeline } from '../timeline/timeline.js';

/** The runs of a page share this. */
export const PACKED_LOG_BYTES = 2_000_000;
/** More would be slow to unpack. */
const MOST_LINES = 80_000;

/** As much of the log as fits, as gzipped JSON in base64. Undefined if that is no more than the timeline has. */
export function packedLog(history: History, { log, requests }: Timeline, mostBytes: number): string | undefined {
  const losses = requests.filter(({ look }) => look !== 'answered');
  let count = Math.min(history.all('logged').length, MOST_LINES);
  while (count > log.length) {
    const packed = gzipSync(JSON.stringify(logOf(history, losses, count))).toString('base64');
    if (packed.length <= mostBytes) return packed;
    count = Math.floor((0.8 * count * mostBytes) / packed.length);
  }
  return undefined;
}
