/** What the drills come to, taken together. */

import { bySeverity } from '../../judge/diagnose.js';
import { type Overall, worstVerdict } from '../../judge/overall.js';
import type { Finding } from '../../judge/rule.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { notRun } from '../../kinds/experiment/not-run.js';
import type { Judgement } from '../../kinds/experiment/result.js';
import { requestsAtSignals } from '../../kinds/http/request-work.js';
import { asDrill, type DrillResult, describeErrors } from './drill-result.js';

export interface CheckSummary<Drill extends Judgement = Judgement> extends Overall {
  /** One entry for each drill. A finding is listed under the first drill that shows it at its worst, and no other. */
  readonly runs: readonly Drill[];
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
  const drills = results.map((drill) =>
    'run' in drill ? asDrill(drill.run) : notRun(drill.written.name, 'real', 'skipped', drill.skipped, 'http'),
  );
  return { ...summariseDrills(drills, ignore), notTried: [...results.flatMap(gapsOf), ...leftOut] };
}

/** Needs no history, so `report` takes it too. */
export function summariseDrills<Drill extends Judgement>(
  drills: readonly Drill[],
  ignore: readonly FindingCode[],
): Omit<CheckSummary<Drill>, 'notTried'> {
  const all = drills
    .flatMap(({ name, findings }) => findings.map((finding) => ({ ...finding, drill: name })))
    .sort(bySeverity);
  const firsts = all.filter(({ code }, index) => all.findIndex((each) => each.code === code) === index);
  const findings = firsts.filter(({ code }) => !ignore.includes(code));
  const runs = drills.map((run) => ({
    ...run,
    findings: run.findings.filter(({ code }) =>
      findings.some((first) => first.code === code && first.drill === run.name),
    ),
  }));

  const verdict = worstVerdict(runs.map((run) => run.verdict));
  const first = runs.find((run) => run.verdict === verdict);
  return {
    verdict,
    reason: (verdict === 'fail' && describeErrors(findings)) || (first?.reason && `${first.name}: ${first.reason}`),
    reasonCode: first?.reasonCode,
    runs,
    findings,
    ignored: ignore.map((code) => ({ code, drill: firsts.find((finding) => finding.code === code)?.drill ?? null })),
  };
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
