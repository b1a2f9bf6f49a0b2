/** Puts objections into words. Nothing reads these sentences back. */

import { countRequests, formatDuration, formatList } from '../core/primitives/format.js';
import { withFix } from '../core/primitives/system-errors.js';
import { describeDifference } from './baseline/compare.js';
import { WHEN_LESS_BUSY } from './disturbance.js';
import { type NotTried, type Objection, type OfHarness, ofType } from './objection.js';

/** These go on from the clause before them. Any other objection follows a semicolon. */
const JOINED_BY: Partial<Record<Objection['type'], string>> = {
  'machine-may-explain': ', but ',
  'machine-cannot-explain': '',
  'out-of-attempts': '. ',
  confirmed: ', ',
};

type NameOfFault = (fault: NonNullable<NotTried['fault']>) => string;

export const keyOfFault: NameOfFault = (fault) => `faults[${fault.index}] (${fault.do})`;

export function describe(because: readonly Objection[], nameOfFault = keyOfFault): string | undefined {
  // All the errors share one clause, and so do all the regressions.
  const told = because.filter(
    ({ type }, index) => (type !== 'error' && type !== 'regression') || because[index - 1]?.type !== type,
  );
  const clauses = told.map(
    (each, index) => (index === 0 ? '' : (JOINED_BY[each.type] ?? '; ')) + clause(each, because, nameOfFault),
  );
  return clauses.join('') || undefined;
}

function clause(objection: Objection, all: readonly Objection[], nameOfFault: NameOfFault): string {
  switch (objection.type) {
    case 'unfinished':
      return ofHarness(objection);
    case 'never-ready':
    case 'invalid':
    case 'unproven':
    case 'own-failure':
      return objection.seen;
    case 'not-tried':
      return objection.fault ? `${nameOfFault(objection.fault)} ${objection.seen}` : objection.seen;
    case 'late-fault':
      return "a fault's signal was late";
    case 'miss':
      return objection.miss.message;
    case 'regression':
      return `against the baseline, ${ofType(all, 'regression')
        .map(({ difference }) => describeDifference(difference))
        .join(', ')}`;
    case 'error': {
      const codes = ofType(all, 'error').map(({ finding }) => finding);
      const [noun, verb] = codes.length === 1 ? ['error', 'was'] : ['errors', 'were'];
      return `the ${noun} ${formatList(codes)} ${verb} found, and not accepted`;
    }
    case 'weak-baseline':
      return objection.notice;
    case 'machine-may-explain':
      return 'the machine was busy, which may explain that';
    // The failure stands, and only --verbose says how it was weighed.
    case 'machine-cannot-explain':
      return '';
    case 'passed-when-busy':
      return 'the last attempt passed, but the machine was busy, which can hide a failure';
    case 'busy-earlier':
      return 'the machine was busy in an earlier attempt';
    case 'worse-when-stretched':
      return `${objection.differences.map(describeDifference).join(', ')} was worse in two attempts, but the machine was busy, which may explain that`;
    case 'confirmed':
      return 'confirmed by a second run';
    case 'earlier-attempt':
      return `in attempt ${objection.number}, ${describe(objection.because, nameOfFault)}`;
    case 'out-of-attempts':
      return `${objection.attempts} attempts gave no clear answer. ${
        ofType(all, 'machine-may-explain', 'passed-when-busy', 'busy-earlier', 'worse-when-stretched').length > 0
          ? `Run it again ${WHEN_LESS_BUSY}`
          : 'If these metrics vary so much, widen their ranges with `exitdrill accept --repeat 10`'
      }`;
  }
}

function ofHarness(objection: OfHarness): string {
  const partial = ', so this run is partial';
  switch (objection.code) {
    case 'cut-off':
      return `exitdrill was killed or is still running${partial}`;
    case 'interrupted':
      return `it was interrupted${partial}`;
    case 'deadline':
      return `it reached its deadline after ${formatDuration(objection.afterMs)}${partial}`;
    case 'over-limit':
      return `${objection.detail}${partial}. Make it shorter or smaller`;
    case 'bad-input':
      return objection.detail;
    case 'harness-error':
      return withFix(objection.detail);
    case 'unsendable': {
      // The codes of system errors have no underscore.
      const fix = objection.systemCode.includes('_')
        ? "Check the request's headers and body, and the values that the login keeps for them"
        : 'Raise the descriptor limit (ulimit -n), lower the load, or use connections: keep-alive';
      return `exitdrill could not send ${countRequests(objection.requests)} (${objection.systemCode}). ${fix}`;
    }
  }
}
