/** The pieces that the drills of a queue worker are put together from. */

import type { FindingCode } from '../../../../../../kinds/experiment/names.js';
import type { Section } from '../../../../check-target.js';
import type { FollowUp } from '../../../../drill.js';
import { formatMs } from '../../../../drill-settings.js';
import { foundNothingUnderWay } from '../../../../run-outcome.js';
import type { JobsTarget } from '../../jobs-target.js';
import type { JobsTimings } from '../../jobs-timings.js';

/** After one of these, any other stop would show the same. */
export const BROKEN_STOP: readonly FindingCode[] = ['item-stuck', 'never-exits', 'grace-too-short', 'orphan-left'];

export const SLOWER_ITEMS = 'Let an item take 200 ms or more between its `start` and `done` lines';

/** A fault a quarter of the way into an item, once this many have begun. No item is done by then, so none is between its effect and its acknowledgement. */
export const midItem = ({ itemMs, atOnce }: JobsTimings, action: Section, started = 1): Section => ({
  ...action,
  when: { started },
  after: atOnce ? undefined : formatMs(Math.min(itemMs / 4, 1000)),
  needsInFlight: true,
});

export const AIM_SOONER: FollowUp<JobsTarget, JobsTimings> = {
  when: ({ run }) => foundNothingUnderWay(run),
  change: { atOnce: true },
  mostTimes: 2,
};
