import { FINDING_CODES, type FindingCode } from '../../experiment/vocabulary.js';
import { backoffCost } from './backoff-cost.js';
import { gaveUp } from './gave-up.js';
import { graceTooShort } from './grace-too-short.js';
import { inFlightLost } from './in-flight-lost.js';
import { memoryKill } from './memory-kill.js';
import { restartStorm } from './restart-storm.js';
import type { Evidence, Finding, Rule, Severity } from './rule.js';
import { silentEviction } from './silent-eviction.js';
import { workerHung } from './worker-hung.js';

export const RULES: Readonly<Record<FindingCode, Rule>> = {
  'backoff-cost': backoffCost,
  'restart-storm': restartStorm,
  'gave-up': gaveUp,
  'memory-kill': memoryKill,
  'silent-eviction': silentEviction,
  'grace-too-short': graceTooShort,
  'in-flight-lost': inFlightLost,
  'worker-hung': workerHung,
};

const WORST_FIRST: readonly Severity[] = ['error', 'warning', 'note'];

export const bySeverity = (a: Finding, b: Finding): number =>
  WORST_FIRST.indexOf(a.severity) - WORST_FIRST.indexOf(b.severity);

export function diagnose(evidence: Evidence): Finding[] {
  return FINDING_CODES.flatMap((code) => {
    const { severity, cause, fix, detect } = RULES[code];
    const message = detect(evidence);
    return message === undefined ? [] : [{ code, severity, message, cause, fix }];
  }).sort(bySeverity);
}
