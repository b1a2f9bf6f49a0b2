import type { CheckTarget, Section } from '../../check-target.js';

/**
 * `supervisor.memory` for every drill. `--memory` overrules the limit of `--from`, and both overrule the experiment's `own`.
 * Unless a platform says how it measures, a page that several processes share counts once, as in a container.
 */
export function memoryLimitOf({ memory: limit, profile, from }: CheckTarget, own?: Section): Section | undefined {
  if ((profile ?? from) !== undefined) return limit === undefined ? undefined : { limit };
  return limit === undefined ? own : { source: 'pss', ...own, limit };
}
