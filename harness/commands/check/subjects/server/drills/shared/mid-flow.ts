import { sum } from 'd3-array';
import { ms } from '../../../../../../core/primitives/amounts.js';
import type { Section } from '../../../../check-target.js';
import type { DrillOption } from '../../../../drill.js';
import { formatMs } from '../../../../drill-settings.js';
import type { DrillSpec } from '../../build-drill.js';
import type { ServerDrill } from '../../server-drill.js';
import type { ServerTarget } from '../../server-target.js';
import type { ServerTimings } from '../../server-timings.js';
import { afterWarmUp, OUTCOMES, RESTART } from './parts.js';

export const WITH_FLOW: DrillOption<ServerTarget> = {
  given: ({ base }) => base?.flow?.steps[1],
  usage: '--experiment with a flow',
  tries: 'a flow across a restart',
  unavailable: ({ base }) =>
    base?.flow?.steps[1] ? undefined : { why: 'there is no flow of several steps', isCovered: true },
};

/** On a slow machine, a wait may end before the fault. */
export const stepsNotAcross: ServerDrill['notTried'] = (history, { load }) => {
  const faultMs = history.all('fault-fired')[0]?.atMs ?? Infinity;
  const later = new Set(history.requests.filter(({ sentMs }) => sentMs > faultMs).map(({ phase }) => phase));
  return [later.size < load.length && 'a fault before every step of the flow: some flows had ended by then'];
};

/** One flow waits before each later step while the fault replaces the server. A last flow shows that the steps still work. */
export function midFlowSpec(timings: ServerTimings, { base }: ServerTarget, action: Section): DrillSpec {
  const steps = base?.flow?.steps ?? [];
  const { startMs, stopMs, burstMs, neverExits } = timings;
  const flowMs = sum(steps, ({ pause = '0' }) => ms(pause) + burstMs);
  const pause = formatMs(flowMs + (neverExits ? 0 : stopMs) + 2 * startMs + 500);
  const waiting = steps.slice(1).map((_, earlier) => ({
    burst: 1,
    sends: 'flow' as const,
    flow: steps.map((step, index) => (index === earlier + 1 ? { ...step, pause } : step)),
    // A step that comes before the new server listens is refused, so it is safe to send again.
    retries: 10,
    retryAfter: formatMs(Math.max(500, startMs)),
  }));
  return {
    supervisor: RESTART,
    grace: neverExits ? '300ms' : undefined,
    load: [
      ...waiting.map((phase, index) => (index === 0 ? afterWarmUp(timings, phase) : phase)),
      afterWarmUp(timings, { burst: 1, sends: 'flow', start: 'restarted' }),
    ],
    faults: [{ ...action, when: { answered: sum(waiting, (_, index) => index + 1) } }],
    varies: [...OUTCOMES, 'retries', 'recovered'],
  };
}
