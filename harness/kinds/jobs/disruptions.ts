import { describeExit } from '../../core/history/generation.js';
import type { History } from '../../core/history/history.js';
import { firstFrom } from '../../core/primitives/by-time.js';
import { outagesIn } from '../../engine/services/outages.js';
import { describeBlame } from '../../judge/loss-group.js';
import type { Item } from './item-tracker.js';

/** Something that can take work away from a worker. */
export interface Disruption {
  readonly atMs: number;
  /** Completes "when …", as in "SIGKILL went to the worker". */
  readonly what: string;
}

/** An effects line gets its time when it is read, which can be just after a signal that it really preceded. */
export const READ_WITHIN_MS = 20;

/** In order of time. An exit that follows a signal is part of that signal. */
export function disruptionsIn(history: History): Disruption[] {
  const { generations } = history;
  const several = generations.some(({ replica }) => replica > 1);
  const all = generations.flatMap(({ replica, signals, exit }): Disruption[] => {
    const worker = several ? `worker ${replica}` : 'the worker';
    const sent = signals
      .filter(({ signal }) => signal !== 'SIGCONT')
      .map(({ atMs, signal, target, reason }) => ({
        atMs,
        what:
          reason === 'power-loss'
            ? 'the power loss came'
            : `${signal} went to ${target === 'children' ? `the children of ${worker}` : worker}`,
      }));
    const exitedByItself =
      exit && !signals.some(({ reason, target }) => reason !== 'freeze' && reason !== 'thaw' && target !== 'children');
    return exitedByItself ? [...sent, { atMs: exit.atMs, what: `${worker} ${describeExit(exit)}` }] : sent;
  });
  const ofServices = outagesIn(history).map(({ fromMs, ...blame }) => ({
    atMs: fromMs,
    what: describeBlame(blame).replace(/^\w+ /, ''),
  }));
  return [...all, ...ofServices].sort((a, b) => a.atMs - b.atMs);
}

export function firstBetween(
  disruptions: readonly Disruption[],
  fromMs: number,
  toMs = Infinity,
): Disruption | undefined {
  const first = firstFrom(disruptions, fromMs - READ_WITHIN_MS);
  return first && first.atMs <= toMs ? first : undefined;
}

/** For each time that an item was started again after a disruption: that disruption, and the new start. */
export function recoveriesOf(
  { lines }: Pick<Item, 'lines'>,
  disruptions: readonly Disruption[],
): (Disruption & { readonly restartMs: number })[] {
  return lines.flatMap(({ verb, atMs: restartMs }, index) => {
    const previous = lines[index - 1];
    // A retry after a failure is normal, and no recovery.
    if (verb !== 'start' || !previous || previous.verb === 'failed') return [];
    const disruption = firstBetween(disruptions, previous.atMs, restartMs);
    return disruption ? [{ ...disruption, restartMs }] : [];
  });
}
