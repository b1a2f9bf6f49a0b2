/** Finds the placeholders of requests that nothing gives a value. */

import type * as z from 'zod';
import { addIssue } from '../../core/config/objects.js';
import { mapDefined } from '../../core/primitives/amounts.js';
import type { KeyPath } from '../../core/primitives/key-path.js';
import { leavesOf } from '../../core/primitives/key-path.js';
import { isMisspelt, suggest } from '../../core/primitives/suggest.js';
import type { InvariantsSettings } from '../../engine/audit/invariants/schema.js';
import { firstPage } from '../../engine/audit/next-page.js';
import type { AuditSettings } from '../../engine/audit/schema.js';
import type { login } from '../../engine/load/login/schema.js';
import { BUILT_IN_NAMES, placeholdersIn } from '../../engine/load/placeholders.js';
import { phasePath } from '../../engine/load/plan.js';
import type { RequestSettings } from '../../engine/load/request-schema.js';
import type { PhaseSettings } from '../../engine/load/schema.js';
import type { ServicesSettings } from '../../engine/services/schema.js';
import { leftAsWritten } from '../shared/process/placeholder-notices.js';

export interface RequestSections extends ServicesSettings {
  readonly load: PhaseSettings | PhaseSettings[];
  readonly login?: z.output<typeof login>;
  readonly audit?: AuditSettings;
  readonly invariants?: InvariantsSettings;
}

interface Unknown {
  readonly path: KeyPath;
  readonly name: string;
  readonly message: string;
}

export function checkPlaceholders(sections: RequestSections, context: z.RefinementCtx): void {
  if (isPlainLoad(sections)) return;
  for (const { path, message } of unknownPlaceholders(sections)) addIssue(context, message, ...path);
}

export const plainLoadNotices = (sections: RequestSections): string[] =>
  isPlainLoad(sections)
    ? unknownPlaceholders(sections).map(({ path, name }) => leftAsWritten(path, name, BUILT_IN_NAMES))
    : [];

/** Such a load may be older than placeholders, and mean its braces. */
const isPlainLoad = ({ load, login, audit, invariants, services }: RequestSections): boolean =>
  !(login ?? audit ?? invariants ?? services) &&
  [load].flat().every(({ mix, flow, json }) => !mix && !flow && json === undefined);

function unknownPlaceholders({ load, login, audit, invariants }: RequestSections): Unknown[] {
  const phases = [load].flat();
  const unknown: Unknown[] = [];
  const ofLogin = [...BUILT_IN_NAMES];
  const check = (
    { path, headers, body, json }: RequestSettings,
    under: KeyPath,
    pathKey = 'path',
    known = ofLogin,
    keptLater: readonly string[] = [],
  ): void => {
    for (const [keys, text] of leavesOf({ [pathKey]: path, headers, body, json })) {
      if (typeof text !== 'string') continue;
      // In a body or a query, a word in braces may be the user's own text.
      const strictUntil = keys[0] === 'headers' ? Infinity : keys[0] === pathKey ? `${text}?`.indexOf('?') : 0;
      for (const { name, index } of placeholdersIn(text)) {
        const isEarly = keptLater.includes(name);
        if (known.includes(name) || (index >= strictUntil && !isEarly && !isMisspelt(name, known))) continue;
        const message = isEarly
          ? `uses {${name}} before it is kept. Move this step below the one that keeps ${name}.`
          : `has {${name}}, which no earlier request of login${under.includes('flow') ? ' or of the flow' : ''} keeps. ${suggest(name, known)}`;
        unknown.push({ path: [...under, ...keys], name, message });
      }
    }
  };
  for (const [index, step] of [login ?? []].flat().entries()) {
    check(step, Array.isArray(login) ? ['login', index] : ['login']);
    ofLogin.push(...Object.keys(step.keep ?? {}));
  }
  for (const [index, phase] of phases.entries()) {
    const path = phasePath({ load }, index);
    const keptBy = (steps: PhaseSettings['flow'] = []): string[] => steps.flatMap(({ keep = {} }) => Object.keys(keep));
    const ofFlow = keptBy(phase.flow);
    // The phase's headers go with every step, the first too.
    check(phase, path, 'path', ofLogin, ofFlow);
    for (const [number, step] of phase.flow?.entries() ?? [])
      check(step, [...path, 'flow', number], 'path', [...ofLogin, ...keptBy(phase.flow?.slice(0, number))], ofFlow);
    for (const [name, route] of Object.entries(phase.mix ?? {})) check(route, [...path, 'mix', name]);
  }
  for (const [name, { http, headers }] of Object.entries(invariants ?? {}))
    check({ path: http, headers }, ['invariants', name], 'http');
  // audit.each is checked against each write, with the values that its flow has by then.
  if (audit && audit.each === undefined)
    check({ path: mapDefined(audit.http, firstPage), headers: audit.headers }, ['audit'], 'http');
  return unknown;
}
