/** Makes a drill that has a variant for every service, and reports how the worker came through. */

import { ms } from '../../../../../core/primitives/amounts.js';
import { formatDuration } from '../../../../../core/primitives/format.js';
import { CONDUCT, type Recovery, wasAffected } from '../../../../../kinds/shared/process/services/recovery.js';
import type { Run } from '../../../../run/attempt.js';
import type { CheckTarget, Section } from '../../../check-target.js';
import type { Drill, DrillGroup } from '../../../drill.js';
import { formatMs } from '../../../drill-settings.js';
import { found } from '../../../run-outcome.js';
import type { Services, ServiceTimings, ServiceWork } from './service-work.js';

/** What is particular to one such drill. */
export interface ServiceDrill {
  readonly name: string;
  readonly group: DrillGroup;
  describe(service: string): string;
  /** What is not tried without services. One drill says it for all. */
  readonly tries?: string;
  /** Its keys beside `service` and `for`, and how long it lasts. */
  fault(timings: ServiceTimings, workMs: number): Section & { readonly forMs: number };
  readonly followUp: {
    when(
      run: Run,
      service: Services[string],
      work: Pick<ServiceWork<never, never, never>, 'recoveries' | 'spans'>,
    ): boolean;
    readonly change: Partial<ServiceTimings>;
  };
}

/** Clients that try again after 5 s or 10 s are common, and do recover. */
const RECOVERY_MS = 15_000;
/** A worker that exits is started again, to see whether it then recovers. No platform's limit must end that. */
const RESTART = { restart: { when: 'always', delay: '250ms', limit: 100 } };

export function forEachService<Target extends CheckTarget, Timings extends ServiceTimings, Spec>(
  { name, group, describe, tries, fault, followUp }: ServiceDrill,
  work: ServiceWork<Target, Timings, Spec>,
): Drill<Target, Timings, Spec> {
  const namesIn = (target: Target): string[] => Object.keys(work.servicesOf(target) ?? {});

  const variant = (service: string): Drill<Target, Timings, Spec> => ({
    name: `${name}-${service}`,
    group,
    description: describe(service),
    spec(timings, target) {
      const { forMs, ...keys } = fault(timings, work.workMs(timings));
      const all = work.servicesOf(target);
      const recovery = all?.[service]?.recovery ?? formatMs(RECOVERY_MS);
      const ofService = {
        services: { ...all, [service]: { ...all?.[service], recovery } },
        supervisor: RESTART,
        fault: { ...keys, service, for: formatMs(forMs) },
        delaysMs: forMs + ms(recovery),
      };
      return work.spec(ofService, timings, target);
    },
    followUps: [
      {
        when: ({ run: { history, result } }) =>
          Boolean(work.runsOut && result.verdict === 'pass' && result.metrics.failed) &&
          work.recoveries(history).some(({ tookMs }) => tookMs === undefined),
        change: { workComesLater: true } as Partial<Timings>,
        // A run in which the outage meets no work adds only this.
        keepsFirst: (_first, second) => !second || !found(second, 'never-recovers'),
      },
      {
        when: ({ run }, target) => followUp.when(run, work.servicesOf(target)?.[service] ?? {}, work),
        change: followUp.change as Partial<Timings>,
      },
    ],
    // What a follow-up changed is about this service alone.
    learn: ({ timings }) => ({
      ...timings,
      keepsService: undefined,
      outlastsTimeouts: undefined,
      workComesLater: undefined,
    }),
    omitsDowntime: true,
    advice: work.advice,
    facts: (run) => [
      ...(work.facts?.(run) ?? []),
      ...work.recoveries(run.history).flatMap((each) => factsOf(each, run)),
    ],
  });

  return {
    ...variant('NAME'),
    name,
    variants: (target) =>
      namesIn(target).map((service) => ({
        ...variant(service),
        notTried: (history) =>
          work.recoveries(history).flatMap((each) => leftOpen(each, work.withoutUse(service, target))),
      })),
    option: {
      given: (target) => namesIn(target)[0],
      usage: '--experiment with services',
      tries: tries ?? name,
      unavailable: (target) =>
        tries || namesIn(target)[0] ? undefined : { why: 'it needs --experiment with services', isCovered: true },
    },
  };
}

/** What a drill that passed did not show. */
function leftOpen({ outage: { service, fellTo }, conduct, tookMs }: Recovery, withoutUse: string): (string | false)[] {
  return [
    fellTo === 'service-cut' &&
      `a restart of ${service}: data seemed to go missing in one, so the worker was only cut off from it`,
    conduct === 'unaffected' && withoutUse,
    conduct === 'idle' && `work that needs ${service} in its outage: the work ran out first`,
    wasAffected({ conduct }) &&
      tookMs === undefined &&
      `how long recovery takes: no work was done once ${service} was back`,
  ];
}

function factsOf(recovery: Recovery, run: Run): string[] {
  const { outage, conduct, tookMs } = recovery;
  // The row counts the failures itself.
  const said = conduct === 'failed' || conduct === 'failed-after' ? [] : [CONDUCT[conduct](outage.service)];
  if (found(run, 'never-recovers'))
    return [
      ...(conduct === 'waited' || conduct === 'idle' ? [] : said),
      `not recovered after ${formatDuration(run.history.endMs - outage.toMs)}`,
    ];
  if (!wasAffected(recovery) || tookMs === undefined) return said;
  const took = formatDuration(tookMs);
  const isFirstWork = conduct === 'started' || conduct === 'waited-to-start';
  return [...said, isFirstWork ? `at work ${took} after ${outage.service} was up` : `recovered in ${took}`];
}
