import { FINDING_CODES, type FindingCode } from '../../experiment/vocabulary.js';
import { ITEM_RULES } from '../../jobs/findings/index.js';
import { QUEUE_RULES } from '../../models/queue/findings.js';
import { SCHEDULE_RULES } from '../../models/schedule/findings.js';
import { backlogReset } from './backlog-reset.js';
import { backoffCost } from './backoff-cost.js';
import { closeRace } from './close-race.js';
import { crashLoop } from './crash-loop.js';
import { deployStalled } from './deploy-stalled.js';
import { duplicateEffect } from './duplicate-effect.js';
import { errorsWhileDraining } from './errors-while-draining.js';
import { failsWithoutFault } from './fails-without-fault.js';
import { gaveUp } from './gave-up.js';
import { graceTooShort } from './grace-too-short.js';
import { idleConnectionBlocksExit } from './idle-connection-blocks-exit.js';
import { inFlightLost } from './in-flight-lost.js';
import { keepAliveReset } from './keep-alive-reset.js';
import { livenessStarved } from './liveness-starved.js';
import { memoryKill } from './memory-kill.js';
import { neverExits } from './never-exits.js';
import { orphanLeft } from './orphan-left.js';
import { portNotReusable } from './port-not-reusable.js';
import { readyTooEarly } from './ready-too-early.js';
import { refusedWhileRouted } from './refused-while-routed.js';
import { responseTruncated } from './response-truncated.js';
import { restartStorm } from './restart-storm.js';
import type { Explanation, Finding, Rule, Severity } from './rule.js';
import { secondSignalKills } from './second-signal-kills.js';
import { signalNotForwarded } from './signal-not-forwarded.js';
import { silentEviction } from './silent-eviction.js';
import { streamBlocksExit } from './stream-blocks-exit.js';
import { workerHung } from './worker-hung.js';
import { workerReplaced } from './worker-replaced.js';

export const HTTP_RULES = {
  'backoff-cost': backoffCost,
  'restart-storm': restartStorm,
  'gave-up': gaveUp,
  'memory-kill': memoryKill,
  'silent-eviction': silentEviction,
  'grace-too-short': graceTooShort,
  'in-flight-lost': inFlightLost,
  'worker-hung': workerHung,
  'response-truncated': responseTruncated,
  'errors-while-draining': errorsWhileDraining,
  'backlog-reset': backlogReset,
  'idle-connection-blocks-exit': idleConnectionBlocksExit,
  'stream-blocks-exit': streamBlocksExit,
  'never-exits': neverExits,
  'signal-not-forwarded': signalNotForwarded,
  'orphan-left': orphanLeft,
  'second-signal-kills': secondSignalKills,
  'keep-alive-reset': keepAliveReset,
  'refused-while-routed': refusedWhileRouted,
  'ready-too-early': readyTooEarly,
  'fails-without-fault': failsWithoutFault,
  'port-not-reusable': portNotReusable,
  'crash-loop': crashLoop,
  'worker-replaced': workerReplaced,
  'liveness-starved': livenessStarved,
  'duplicate-effect': duplicateEffect,
  'close-race': closeRace,
  'deploy-stalled': deployStalled,
};

export const RULES: Readonly<Record<FindingCode, Explanation>> = {
  ...HTTP_RULES,
  ...ITEM_RULES,
  ...QUEUE_RULES,
  ...SCHEDULE_RULES,
};

const WORST_FIRST: readonly Severity[] = ['error', 'warning', 'note'];

export const bySeverity = (a: Finding, b: Finding): number =>
  WORST_FIRST.indexOf(a.severity) - WORST_FIRST.indexOf(b.severity);

/** The root causes that the evidence shows, worst first. */
export function diagnose<Seen>(rules: Partial<Record<FindingCode, Rule<Seen>>>, evidence: Seen): Finding[] {
  const found = FINDING_CODES.flatMap((code) => {
    const { severity, cause, fix } = RULES[code];
    const message = rules[code]?.detect(evidence);
    return message === undefined ? [] : [{ code, severity, message, cause, fix }];
  });
  return found
    .filter(({ code }) => !found.some((other) => RULES[other.code].explains?.includes(code)))
    .sort(bySeverity);
}
