import { formatDuration, pluralise } from '../../../core/primitives/format.js';
import { NEVER_EXITS } from '../../shared/process/findings/shared/grace-kills.js';
import { graceRanOut } from '../../shared/process/miss-basis.js';
import { begunAfterSignal, outlastingGrace, type Stop, stopsIn } from '../stops.js';
import type { ItemEvidence, ItemRule } from './shared/evidence.js';

const killedAfterItsItems = ({ history }: ItemEvidence): Stop | undefined =>
  stopsIn(history).find((stop) => stop.kill && outlastingGrace(stop).length === 0);

/** With several replicas, the others may have begun them. */
const itemsBegun = (stop: Stop | undefined, { plan }: ItemEvidence): number =>
  stop && plan.replicasStarted === 1 ? begunAfterSignal(stop).length : 0;

export const neverExits: ItemRule = {
  ...NEVER_EXITS,
  margin(evidence) {
    const stop = killedAfterItsItems(evidence);
    return stop && graceRanOut(stop.generation);
  },
  adviceFor(evidence) {
    const stop = killedAfterItsItems(evidence);
    if (itemsBegun(stop, evidence) > 0)
      return {
        cause: 'The worker ignores the signal, or goes on fetching items after it.',
        fix: 'On the signal, stop fetching, wait for the items in progress, and exit.',
      };
    return stop?.during.some(({ end }) => end?.verb === 'failed')
      ? {
          cause: 'An item failed during the drain, which may still be waiting for that item.',
          fix: 'Count an item as over however it ends, in a `finally`.',
        }
      : { cause: 'The worker ignores the signal, or a blocked fetch, a connection or a timer keeps it alive.' };
  },
  detect(evidence) {
    const stop = killedAfterItsItems(evidence);
    if (!stop?.kill) return undefined;
    const { signal, kill } = stop;
    const begun = itemsBegun(stop, evidence);
    const more = begun > 0 ? ` It had begun ${pluralise(begun, 'more item')} since.` : '';
    return `The worker was killed ${formatDuration(kill.atMs - signal.atMs)} after ${signal.signal}, with no item from before the signal still in progress.${more}`;
  },
};
