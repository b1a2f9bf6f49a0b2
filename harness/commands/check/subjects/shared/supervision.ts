import type { SupervisorSettings } from '../../../../engine/supervisor/schema.js';
import type { CheckTarget, Section } from '../../check-target.js';
import { memoryLimitOf } from './memory-limit.js';

/**
 * The `supervisor` of a drill: the platform's settings or else the experiment's `own`, then the options, then what the
 * drill `adds`. A hook or a probe would upset the timing of every drill that is not about it.
 */
export function supervisorOf(
  target: CheckTarget,
  own: Pick<SupervisorSettings, 'survivors' | 'stop' | 'memory'> | undefined,
  adds: Section = {},
): Section {
  const { profile, from, service, stopSignal, grace } = target;
  const platform = profile ?? from;
  const { survivors, stop } = (!platform && own) || {};
  // Only null takes away the hook of a platform's file.
  const noHook = from === undefined ? undefined : null;
  return {
    profile,
    from: service === undefined ? from : { file: from, service },
    ...(from !== undefined && { liveness: null, startup: null, readiness: null }),
    survivors,
    stop: {
      ...stop,
      preStop: adds.routingLag ? stop?.preStop : noHook,
      signal: stopSignal ?? stop?.signal,
      grace: grace ?? stop?.grace,
      watch: true,
    },
    memory: memoryLimitOf(target, own?.memory),
    stopAtEnd: true,
    ...adds,
    restart: { when: 'never', counting: platform && 'restarts', ...(adds.restart as Section) },
  };
}
