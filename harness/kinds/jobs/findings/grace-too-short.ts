import { formatDuration } from '../../../core/primitives/format.js';
import { GRACE_TOO_SHORT } from '../../shared/process/findings/shared/grace-kills.js';
import { graceRanOut } from '../../shared/process/miss-basis.js';
import { outlastingGrace, type Stop, stopsIn } from '../stops.js';
import { type ItemEvidence, type ItemRule, itemsWere } from './shared/evidence.js';

const killedAtWork = ({ history }: ItemEvidence): Stop | undefined =>
  stopsIn(history).find((stop) => outlastingGrace(stop).length > 0);

export const graceTooShort: ItemRule = {
  ...GRACE_TOO_SHORT,
  margin(evidence) {
    const stop = killedAtWork(evidence);
    return stop && graceRanOut(stop.generation, stop.cut[0]?.startMs);
  },
  adviceFor: () => ({
    cause: 'The items need longer than the grace, or the stop keeps them from ending.',
    fix: 'Make the grace longer than the slowest item, or have the worker give its items back to the queue before the grace ends.',
  }),
  detect(evidence) {
    const stop = killedAtWork(evidence);
    if (!stop?.kill) return undefined;
    const { signal, kill } = stop;
    return `The worker had ${formatDuration(kill.atMs - signal.atMs)} after ${signal.signal}, and was killed. ${itemsWere(outlastingGrace(stop))} still in progress.`;
  },
};
