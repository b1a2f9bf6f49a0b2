/**
 * A response with no length ends with its connection, so one that a stop cuts short looks whole. It is compared with the
 * responses to the same request that nothing interrupted.
 */

import { extent, group } from 'd3-array';
import { between } from '../primitives/by-time.js';
import type { EventOf, UnframedBody } from './events.js';

/** `varies`: the whole ones differ in size, and nothing speaks against this one. `doubtful`: it may have been cut short. */
export type Wholeness = 'whole' | 'cut' | 'varies' | 'doubtful';

export interface UnframedResponse extends UnframedBody {
  readonly id: number;
  readonly form: number;
  readonly status: number;
  readonly writtenMs: number;
  readonly endedMs: number;
  readonly generation:
    | {
        readonly signals: readonly EventOf<'signalled'>[];
        readonly stopping?: EventOf<'stopping'>;
        readonly exit?: EventOf<'exited'>;
      }
    | undefined;
}

/** Fewer responses than this may have one size by chance. */
export const LEAST_WHOLE_RESPONSES = 3;
/** Numbers and times in a body change its size by a few bytes. */
const JITTER_BYTES = 16;
/** The odds against a size so far below those that were seen, if sizes are spread evenly. */
const ODDS = 1e6;
/** Sockets close before the exit is seen. */
const EXIT_SEEN_WITHIN_MS = 50;

/** By request id, for each response that was open at a signal or at its worker's exit. */
export function wholenessOf(responses: readonly UnframedResponse[]): Map<number, Wholeness> {
  const results = new Map<number, Wholeness>();
  for (const alike of group(responses, ({ form, status }) => `${form} ${status}`).values()) {
    // A worker that is stopping may give another response on purpose.
    const whole = alike.filter(
      (each) => !wasInterrupted(each) && each.endedMs < (each.generation?.stopping?.atMs ?? Infinity),
    );
    const compare = comparerWith(whole);
    for (const response of alike) if (wasInterrupted(response)) results.set(response.id, compare(response));
  }
  return results;
}

function wasInterrupted({ generation, writtenMs, endedMs }: UnframedResponse): boolean {
  const { signals = [], exit } = generation ?? {};
  if (between(signals, writtenMs, endedMs).some(({ reason }) => reason !== 'freeze' && reason !== 'thaw')) return true;
  const endedBeforeSignals = (signals.at(-1)?.atMs ?? 0) > endedMs;
  return exit !== undefined && !endedBeforeSignals && Math.abs(exit.atMs - endedMs) <= EXIT_SEEN_WITHIN_MS;
}

function comparerWith(whole: readonly UnframedBody[]): (body: UnframedBody) => Wholeness {
  const [least = 0, most = 0] = extent(whole, ({ bytes }) => bytes);
  const endings = new Set(whole.map(({ lastByte }) => lastByte));
  return ({ bytes, lastByte }) => {
    if (whole.length === 0) return 'doubtful';
    const endsOtherwise = endings.size === 1 && !endings.has(lastByte);
    if (least === most && bytes === least) return 'whole';
    if (whole.length < LEAST_WHOLE_RESPONSES) return bytes < least ? 'doubtful' : 'varies';

    const shortBytes = least - bytes;
    const byChanceBytes = (most - least) * Math.max(1, ODDS ** (1 / (whole.length - 1)));
    const isJitter = shortBytes <= (endsOtherwise ? 1 : Math.min(JITTER_BYTES, least / 4));
    if (shortBytes > byChanceBytes && !isJitter) return 'cut';
    // Bodies that differ in size by only a little are told from one that is half as long, though not for certain.
    const isFarShorter = shortBytes > JITTER_BYTES && bytes < least / 2 && most - least < least / 100;
    return (endsOtherwise && bytes < most) || isFarShorter ? 'doubtful' : 'varies';
  };
}
