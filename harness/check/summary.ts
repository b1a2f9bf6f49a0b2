/** What the drills come to, taken together. */

import type { FindingCode, KnownFinding } from '../experiment/names.js';
import { notRun } from '../experiment/not-run.js';
import type { Judgement } from '../experiment/result.js';
import { bySeverity } from '../judge/diagnose.js';
import { type Verdict, worstVerdict } from '../judge/overall.js';
import type { ReasonCode } from '../judge/reason-codes.js';
import type { Finding } from '../judge/rule.js';
import { requestsAtSignals } from '../kinds/http/request-work.js';
import { formatList } from '../primitives/format.js';
import { type DrillResult, foundNothingUnderWay } from './check.js';
import { inOptions } from './target.js';

/** These are about a restart policy, and the drills' policy is ours, not the user's. */
const NOT_SERVER_FINDINGS: readonly FindingCode[] = ['gave-up', 'restart-storm', 'backoff-cost'];

export const isServerFinding = ({ code }: KnownFinding): boolean => !NOT_SERVER_FINDINGS.includes(code);

const HOW_TO_GET_AN_ANSWER: Readonly<Record<string, string>> = {
  stream: 'Check that --stream names a response that stays open',
  upgrade: 'Check that --upgrade names a WebSocket route',
  retry: 'The server must append "done KEY" to that file when it commits, some time before it replies',
};

export interface CheckSummary {
  readonly verdict: Verdict;
  readonly reason?: string;
  readonly reasonCode?: ReasonCode;
  /** One entry for each drill. A finding is listed under the first drill that shows it, and no other. */
  readonly runs: readonly Judgement[];
  readonly findings: readonly (Finding & { readonly drill: string })[];
  readonly notTried: readonly string[];
}

export function summariseCheck(results: readonly DrillResult[], leftOut: readonly string[]): CheckSummary {
  const findings: CheckSummary['findings'][number][] = [];
  const runs = results.map((drill): Judgement => {
    const { name } = drill.written;
    if ('skipped' in drill) return notRun(name, 'real', 'skipped', drill.skipped, 'http');
    const { result } = drill.run;
    const fresh = result.findings
      .filter(isServerFinding)
      .filter(({ code }) => !findings.some((known) => known.code === code));
    findings.push(...fresh.map((finding) => ({ ...finding, drill: name })));
    return { ...result, reason: reasonOf(drill.run), findings: fresh };
  });

  const verdict = worstVerdict(runs.map((run) => run.verdict));
  const errors = findings.filter(({ severity }) => severity === 'error').map(({ code }) => code);
  const first = runs.find((run) => run.verdict === verdict);
  const reason =
    verdict === 'fail' && errors.length > 0
      ? `found ${formatList(errors)}`
      : first?.reason && `${first.name}: ${first.reason}`;
  return {
    verdict,
    reason,
    reasonCode: first?.reasonCode,
    runs,
    findings: findings.sort(bySeverity),
    notTried: [...results.flatMap(gapsOf), ...leftOut],
  };
}

function reasonOf(run: Extract<DrillResult, { run: unknown }>['run']): string | undefined {
  const { name, verdict, reason, missed } = run.result;
  if (verdict === 'fail' && missed.length > 0) return `found ${formatList(missed.flatMap(({ found }) => found ?? []))}`;
  if (!foundNothingUnderWay(run)) return reason && inOptions(reason);
  const advice =
    HOW_TO_GET_AN_ANSWER[name] ??
    'For a real answer, give --path a route that takes 100 ms or more, or add one that just waits';
  return `${reason?.replace(/faults\[\d+\] \(\w+\)/g, 'the fault')}. ${advice}`;
}

/** What a drill that ran could not show. */
function gapsOf(drill: DrillResult): string[] {
  if (!('run' in drill) || drill.run.result.verdict !== 'pass') return [];
  const { experiment, history } = drill.run;
  if (experiment.name === 'slow-reader' && requestsAtSignals(history).size === 0) {
    return ["a response too large for the kernel's buffers (--path to one of 16 MiB or more)"];
  }
  const held =
    experiment.name === 'plain' &&
    experiment.kind === 'http' &&
    experiment.plan.load[0]?.request.holdBackMs !== undefined;
  return held
    ? ['a handler that is at work during the signal: requests were held half sent instead (--path to a slower route)']
    : [];
}
