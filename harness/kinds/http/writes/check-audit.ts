/** Refuses an audit that could not find the load's writes. */

import type * as z from 'zod';
import { addIssue, keysGiven } from '../../../core/config/objects.js';
import { hasMask } from '../../../core/config/secrets/settings.js';
import { leavesOf, writeKeyPath } from '../../../core/primitives/key-path.js';
import { suggest } from '../../../core/primitives/suggest.js';
import { namesOf } from '../../../engine/audit/read-back.js';
import { type AuditSettings, SOURCES } from '../../../engine/audit/schema.js';
import { hasPlaceholder, placeholdersIn } from '../../../engine/load/placeholders.js';
import { type Phase, phasePath, phasePlan } from '../../../engine/load/plan.js';
import { carriesId, isWrite, keysOf } from '../../../engine/load/route.js';
import type { ProtocolSettings } from '../../../engine/supervisor/protocol-settings.js';
import type { RequestSections } from '../check-placeholders.js';
import { WRITE_METRICS } from './metrics.js';

interface Settings extends RequestSections {
  readonly worker: ProtocolSettings & { readonly effects?: boolean };
  readonly expect?: object;
}

const MARK_WRITES = 'Put "{id}" in the body, path or a header of each write, or give a step of a flow write: NAME.';

export function checkAudit(settings: Settings, context: z.RefinementCtx): void {
  const { audit, worker, load, expect = {} } = settings;
  const phases = [load].flat().map(phasePlan);
  // In a run that an earlier release stored, the {id} may be inside a masked header or query.
  const hasWrites = phases.some(({ routes }) =>
    routes.some((route) => isWrite(route) || hasMask(JSON.stringify(route.request))),
  );
  if (!audit) {
    if (worker.effects && hasWrites) return;
    for (const metric of keysGiven<string>(expect, Object.keys(WRITE_METRICS)))
      addIssue(context, `is measured only by an audit. Add audit: { command: … }. ${MARK_WRITES}`, 'expect', metric);
    return;
  }
  if (!hasWrites) addIssue(context, `has nothing to look for, since no request is a write. ${MARK_WRITES}`, 'audit');
  if (keysGiven(audit, SOURCES).length === 0 && !worker.effects)
    addIssue(
      context,
      'does not say how to read what is stored. Add command, http or each, or effects: true under worker.',
      'audit',
    );
  if (audit.each !== undefined && worker.protocol === 'grpc')
    addIssue(context, 'puts an id in a path, which gRPC has no place for. Use audit.command.', 'audit', 'each');
  else checkEach(audit, settings, phases, context);
}

function checkEach(
  { each, headers }: AuditSettings,
  settings: Settings,
  phases: readonly Phase[],
  context: z.RefinementCtx,
): void {
  if (each === undefined || hasMask(each)) return;
  const ofLogin = [settings.login ?? []].flat().flatMap(({ keep = {} }) => Object.keys(keep));
  for (const [number, { routes }] of phases.entries())
    for (const [index, route] of routes.entries()) {
      const names = namesOf(route);
      if (names.length === 0) continue;
      const place = writeKeyPath([...phasePath(settings, number), ...keysOf(route, index)]);
      const ofFlow = routes.slice(0, index + 1).flatMap(({ step }) => Object.keys(step?.keep ?? {}));
      const hasId = routes.slice(0, index + 1).some(carriesId);
      const known = ['run', ...(hasId ? ['id'] : []), ...(route.step ? ['n'] : []), ...ofLogin, ...ofFlow];
      for (const [keys, text] of leavesOf({ each, headers })) {
        const unknown = placeholdersIn(String(text)).find(({ name }) => !known.includes(name))?.name;
        if (unknown === undefined) continue;
        addIssue(
          context,
          `has {${unknown}}, which the write of ${place} has no value for. ${suggest(unknown, known, `Use {${names[0]}}.`)}`,
          'audit',
          ...keys,
        );
        return;
      }
      if (hasPlaceholder(each, ...names)) continue;
      addIssue(
        context,
        `has no {${names[0]}}, so it cannot read back the write of ${place}. Put that in the path, or list the records with audit.http or audit.command.`,
        'audit',
        'each',
      );
      return;
    }
}
