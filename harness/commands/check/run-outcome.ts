/** Questions about how a drill's run went. */

import { ofType } from '../../judge/objection.js';
import type { ReasonCode } from '../../judge/reason-codes.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { requestsAtSignals } from '../../kinds/http/request-work.js';
import type { Run } from '../run/attempt.js';

export const found = ({ result }: Run, code: FindingCode): boolean =>
  result.findings.some((finding) => finding.code === code || finding.inPlaceOf?.includes(code));

const NOTHING_UNDER_WAY: readonly ReasonCode[] = ['fault-not-fired', 'fault-failed', 'no-work-in-flight'];

export const isDisturbed = ({ result }: Run): boolean => result.disturbance.state === 'disturbed';

export function foundNothingUnderWay({ result, attempt }: Run): boolean {
  const [first] = ofType(attempt.objections, 'not-tried');
  return result.verdict === 'inconclusive' && NOTHING_UNDER_WAY.some((code) => code === first?.code);
}

/** The signal found a request that the server had begun, so the run shows whether the server drains. */
export const metWork = ({ history }: Run): boolean => [...requestsAtSignals(history).values()].includes('work');

/** Read from the history, since a busy machine gives the run another reason for being inconclusive. */
export function closedHalfSent({ result, history }: Run): boolean {
  return result.verdict === 'inconclusive' && [...requestsAtSignals(history).values()].includes('half-sent');
}
