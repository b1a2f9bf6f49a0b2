import type { SupervisorSettings } from '../../../../engine/supervisor/schema.js';
import type { CheckTarget, Section } from '../../check-target.js';

/**
 * The `supervisor` of a drill: the platform's settings or else the experiment's `own`, then the options, then what the
 * drill `adds`. A hook or a probe would upset the timing of every drill that is not about it.
 */
export function supervisorOf(
  { profile, from, service, stopSignal, grace }: CheckTarget,
  own: Pick<SupervisorSettings, 'survivors' | 'stop'> | undefined,
  adds: Section = {},
): Section {
  const platform = profile ?? from;
  const { survivors, stop } = (!platform && own) || {};
  const keepsHook = Boolean(adds.routingLag);
  return {
    profile,
    from: service === undefined ? from : { file: from, service },
    ...(from !== undefined && { liveness: null, startup: null, readiness: null }),
    survivors,
    stop: {
      ...stop,
      preStop: keepsHook ? stop?.preStop : from === undefined ? undefined : null,
      signal: stopSignal ?? stop?.signal,
      grace: grace ?? stop?.grace,
      watch: true,
    },
    stopAtEnd: true,
    ...adds,
    restart: { when: 'never', counting: platform && 'restarts', ...(adds.restart as Section) },
  };
}
