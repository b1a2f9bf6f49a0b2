/** Runs the drills in turn, each timed from what the ones before it showed. */

import { formatList } from '../../core/primitives/format.js';
import { ofType } from '../../judge/objection.js';
import type { DrillContext } from '../../judge/policy.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { protocolMismatch } from '../../kinds/shared/process/protocol-mismatch.js';
import type { Run, RunRequest } from '../run/attempt.js';
import type { CheckTarget } from './check-target.js';
import type { Drill } from './drill.js';
import { type DrillResult, findingsOf, leftoversOf } from './drill-result.js';
import { CONTROL } from './drills.js';
import {
  closedHalfSent,
  drillSettings,
  found,
  foundNothingUnderWay,
  isBusy,
  type RunSettings,
  runDrill,
} from './run-drill.js';
import { ASSUMED_TIMINGS, type ServerTimings, timingsOf } from './server-timings.js';
import { SLOW_ROUTE_MS } from './slow-routes.js';
import { asExperiment, buildDrill, type DrillSettings } from './target.js';

/** The first control run waits briefly, so that a server on the wrong port does not cost a minute. */
const FIRST_READY_TIMEOUT = '6s';
const LONG_READY_TIMEOUT = '60s';

export interface DrillRunner {
  /** Gives nothing if the check is interrupted before the run. */
  run(request: RunRequest): Promise<Run | undefined>;
  finished(result: DrillResult): void;
}

export function controlSettings(
  target: CheckTarget,
  extended = false,
  readyTimeout = LONG_READY_TIMEOUT,
): DrillSettings {
  return buildDrill(
    CONTROL.name,
    CONTROL.description,
    target,
    CONTROL.spec(extended),
    target.readyTimeout ?? readyTimeout,
  );
}

export async function check(
  target: CheckTarget,
  drills: readonly Drill[],
  drillRunner: DrillRunner,
): Promise<DrillResult[]> {
  const results: DrillResult[] = [];
  const record = (next: DrillResult): void => {
    results.push(next);
    drillRunner.finished(next);
  };
  const runner =
    (context: DrillContext): RunSettings =>
    (written, once) =>
      drillRunner.run({
        experiment: asExperiment(written),
        policy: { expectations: true, errors: true, once, drill: context },
      });

  const control = await runControl(target, runner({}));
  if (!control) return results;
  record({
    written: controlSettings(target, control.history.all('phase-began').length > 2),
    run: control,
    findings: findingsOf(control),
  });

  let timings = control.result.ending === 'complete' ? timingsOf(control.history, isBusy(control)) : ASSUMED_TIMINGS;
  for (const drill of drills) {
    const skipped = skipReason(drill, results, target, timings);
    if (skipped) {
      record({ written: drillSettings(drill, target, timings), skipped });
      continue;
    }
    const context = { hasSlowRoute: timings.workMs >= SLOW_ROUTE_MS, after: leftoversOf(results) };
    const ran = await runDrill(drill, target, timings, runner(context));
    if (!ran) break;
    const { written, run } = ran;
    record({ written, run, findings: findingsOf(run) });
    // A busy machine that made one drill miss says nothing about the route.
    timings = ran.timings.byEvents && drill.name !== 'plain' ? { ...ran.timings, aim: timings.aim } : ran.timings;
    if (drill.name === 'plain')
      timings = {
        ...timings,
        stopMs: run.result.metrics.stopMs ?? timings.stopMs,
        neverExits: found(run, 'never-exits'),
      };
  }
  return results;
}

async function runControl(target: CheckTarget, runSettings: RunSettings): Promise<Run | undefined> {
  let run = await runSettings(controlSettings(target, false, FIRST_READY_TIMEOUT), true);
  const slow =
    target.readyTimeout === undefined &&
    ofType(run?.attempt.objections ?? [], 'never-ready').some(({ basis }) => basis !== 'order');
  if (slow || run?.result.doubt) run = await runSettings(controlSettings(target));
  if (!run || !found(run, 'fails-without-fault') || run.result.causes.timeout || speaksAnotherProtocol(run)) return run;

  // A longer run tells passing failures and a dying child from the rest. It never overturns the first failure.
  const extendedRun = await runSettings(controlSettings(target, true));
  return extendedRun?.result.verdict === 'fail' ? extendedRun : run;
}

function skipReason(
  drill: Drill,
  results: readonly DrillResult[],
  target: CheckTarget,
  timings: ServerTimings,
): string | undefined {
  const { port, ignore = [] } = target;
  const [control, ...others] = results.flatMap((result) => ('run' in result ? result : []));
  // A server that is merely early is drilled once it has warmed up.
  const onlyEarly = control?.run.result.missed.length === 1 && found(control.run, 'ready-too-early');
  if (control?.run.result.verdict !== 'pass' && !onlyEarly)
    return 'the control run did not pass, so nothing could be blamed on a fault';
  if (drill.shows?.every((code) => ignore.includes(code)))
    return `it is about ${formatList(drill.shows)}, which --ignore names`;

  const pointless = drill.skipFor?.(
    control.run.history,
    target,
    others.map(({ run }) => run.history),
  );
  if (pointless) return pointless;

  // A server that cannot start again, on a port of its own choosing or on any, cannot start for a further drill.
  const blocking: FindingCode[] = [
    ...drill.skipAfter,
    'stale-state-blocks-start',
    ...(port === undefined ? [] : (['port-not-reusable'] as const)),
  ];
  for (const { run, findings } of others) {
    const { name } = run.result;
    // What a harsher drill finds says nothing about the ordinary stop that the others build on.
    const repeated = findings.find(
      ({ code, inPlaceOf = [], severity }) =>
        [code, ...inPlaceOf].some(
          (each) => blocking.some((one) => one === each) && (name === 'plain' || OF_ANY_DRILL.includes(code)),
        ) &&
        (severity === 'error' || !drill.shows),
    );
    if (repeated) return `it would only show ${repeated.code} again`;
    if (
      name === 'plain' &&
      drill.needsWork &&
      (foundNothingUnderWay(run) || closedHalfSent(run) || timings.aim === 'frozen')
    )
      return timings.workMs >= SLOW_ROUTE_MS && isBusy(run)
        ? 'the machine was too busy to catch a request under way'
        : 'no request could be caught under way; give --path a slower route';
  }
  return undefined;
}

const OF_ANY_DRILL: readonly FindingCode[] = [
  'port-not-reusable',
  'idle-connection-blocks-exit',
  'no-goaway',
  'stale-state-blocks-start',
];

const speaksAnotherProtocol = ({ experiment, history }: Run): boolean =>
  experiment.kind === 'http' && protocolMismatch(history, experiment.plan.worker.protocol) !== undefined;
