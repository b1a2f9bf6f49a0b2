/** What the drills come to, taken together. */

import type { FindingCode } from '../experiment/names.js';
import { notRun } from '../experiment/not-run.js';
import type { Judgement } from '../experiment/result.js';
import { runtimeIn } from '../history/generation.js';
import { bySeverity } from '../judge/diagnose.js';
import { type Verdict, worstVerdict } from '../judge/overall.js';
import type { ReasonCode } from '../judge/reason-codes.js';
import type { Finding } from '../judge/rule.js';
import { requestsAtSignals } from '../kinds/http/request-work.js';
import { formatList } from '../primitives/format.js';
import type { DrillResult } from './drill-result.js';
import { closedHalfSent, foundNothingUnderWay, isBusy } from './run-drill.js';
import { slowRouteAdvice } from './slow-routes.js';
import { inOptions } from './target.js';

const HOW_TO_GET_AN_ANSWER: Readonly<Record<string, string>> = {
  stream: 'Check that --stream names a response that stays open',
  upgrade: 'Check that --upgrade names a WebSocket route',
  retry: 'The server must append "done KEY" to that file when it commits, some time before it replies',
};

export interface CheckSummary {
  readonly verdict: Verdict;
  readonly reason?: string;
  readonly reasonCode?: ReasonCode;
  /** One entry for each drill. A finding is listed under the first drill that shows it at its worst, and no other. */
  readonly runs: readonly Judgement[];
  readonly findings: readonly (Finding & { readonly drill: string })[];
  /** The codes of --ignore, each with the drill that showed it, if one did. */
  readonly ignored: readonly { readonly code: FindingCode; readonly drill: string | null }[];
  readonly notTried: readonly string[];
}

export function summariseCheck(
  results: readonly DrillResult[],
  leftOut: readonly string[],
  ignore: readonly FindingCode[],
): CheckSummary {
  const all = results.flatMap((drill) =>
    'run' in drill ? drill.findings.map((finding) => ({ ...finding, drill: drill.written.name })) : [],
  );
  const firsts = all
    .sort(bySeverity)
    .filter(({ code }, index) => all.findIndex((each) => each.code === code) === index);
  const findings = firsts.filter(({ code }) => !ignore.includes(code));
  const runs = results.map((drill): Judgement => {
    const { name } = drill.written;
    if ('skipped' in drill) return notRun(name, 'real', 'skipped', drill.skipped, 'http');
    const own = drill.findings.filter(({ code }) =>
      findings.some((first) => first.code === code && first.drill === name),
    );
    return { ...drill.run.result, reason: reasonOf(drill), findings: own, acceptWith: undefined };
  });

  const verdict = worstVerdict(runs.map((run) => run.verdict));
  const errors = errorCodes(findings);
  const first = runs.find((run) => run.verdict === verdict);
  return {
    verdict,
    reason:
      verdict === 'fail' && errors.length > 0
        ? `found ${formatList(errors)}`
        : first?.reason && `${first.name}: ${first.reason}`,
    reasonCode: first?.reasonCode,
    runs,
    findings,
    ignored: ignore.map((code) => ({ code, drill: firsts.find((finding) => finding.code === code)?.drill ?? null })),
    notTried: [...results.flatMap(gapsOf), ...leftOut],
  };
}

const errorCodes = (findings: readonly Finding[]): string[] =>
  findings.flatMap(({ severity, code }) => (severity === 'error' ? code : []));

function reasonOf({ run, findings, hasSlowRoute }: Extract<DrillResult, { run: unknown }>): string | undefined {
  const { name, verdict, missed, unaccepted } = run.result;
  const reason = run.result.reason?.replace(/faults\[\d+\] \(\w+\)/g, 'the fault');
  if (verdict === 'fail' && (missed.length > 0 || unaccepted) && errorCodes(findings).length > 0)
    return `found ${formatList(errorCodes(findings))}`;
  if (!foundNothingUnderWay(run) && !closedHalfSent(run)) return reason && inOptions(reason);
  const forRoute =
    hasSlowRoute && isBusy(run)
      ? 'The route is slow enough: run this again when the machine is less busy'
      : slowRouteAdvice(runtimeIn(run.history));
  const advice = HOW_TO_GET_AN_ANSWER[name] ?? forRoute;
  return `${reason}. ${advice}`;
}

/** What a drill that passed could not show. */
function gapsOf(drill: DrillResult): string[] {
  if (!('run' in drill) || drill.run.result.verdict !== 'pass' || drill.run.experiment.kind !== 'http') return [];
  const {
    experiment: { name, plan },
    history,
  } = drill.run;
  const [generation] = history.generations;
  const gaps = [
    name === 'plain' &&
      plan.load[0]?.request.holdBackMs !== undefined &&
      `a handler that is at work during the signal: requests ${generation?.signalsFor?.freeze ? 'came together with it' : 'were held half sent'} instead (--path to a slower route)`,
    name === 'plain' && plan.worker.ready.http === undefined && 'readiness during the stop (--ready PATH)',
    name === 'upgrade' &&
      history.all('message-replied').length === 0 &&
      `messages during the stop (${plan.load[0]?.messages ? 'none got a reply' : '--message TEXT'})`,
    name === 'slow-reader' &&
      requestsAtSignals(history).size === 0 &&
      "a response too large for the kernel's buffers (--path to one of 16 MiB or more)",
    name === 'client-abort' &&
      !history.all('hung-up').some(({ midway }) => midway) &&
      'a client that hangs up: the server answered first (--path to a slower route)',
    name === 'silent-connection' &&
      !history.all('surveyed').some(({ moment, idleConnections }) => moment === 'signal' && idleConnections > 0) &&
      'a silent connection at the signal: the server had closed it by then',
    name === 'early-stop' &&
      (generation?.listeningMs ?? Infinity) < (generation?.signals[0]?.atMs ?? Infinity) &&
      'a signal during start-up: the server listened before the signal came',
  ];
  return gaps.filter((gap) => typeof gap === 'string');
}
