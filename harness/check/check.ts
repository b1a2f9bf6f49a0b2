/** Runs the drills in turn, each timed from what the ones before it showed. */

import type { FindingCode } from '../experiment/names.js';
import type { ReasonCode } from '../judge/reason-codes.js';
import { mayJustBeSlow } from '../kinds/shared/process/never-ready.js';
import type { Run, RunRequest } from '../run/attempt.js';
import { formatMs } from './drill-parts.js';
import { CONTROL, type Drill } from './drills.js';
import { ASSUMED_TIMINGS, type ServerTimings, timingsOf } from './server-timings.js';
import { asExperiment, buildDrill, type CheckTarget, type DrillSettings } from './target.js';

/** The first control run waits briefly, so that a server on the wrong port does not cost a minute. */
const FIRST_READY_TIMEOUT = '6s';
const LONG_READY_TIMEOUT = '60s';

export type DrillResult = { readonly written: DrillSettings } & ({ readonly run: Run } | { readonly skipped: string });

export interface DrillRunner {
  /** Gives nothing if the check is interrupted before the run. */
  run(request: RunRequest): Promise<Run | undefined>;
  finished(result: DrillResult): void;
}

export function drillSettings(drill: Drill, target: CheckTarget, timings: ServerTimings): DrillSettings {
  const readyTimeout = target.readyTimeout ?? formatMs(Math.max(10_000, 5 * timings.startMs));
  return buildDrill(drill.name, drill.description, target, drill.spec(timings, target), readyTimeout);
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

const found = ({ result }: Run, code: FindingCode): boolean => result.findings.some((finding) => finding.code === code);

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
  const runDrill = (written: DrillSettings, once = false): Promise<Run | undefined> =>
    drillRunner.run({ experiment: asExperiment(written), gates: { expectations: true }, once });

  const control = await runControl(target, runDrill);
  if (!control) return results;
  record({ written: controlSettings(target, control.history.all('phase-began').length > 2), run: control });

  let timings = control.result.ending === 'complete' ? timingsOf(control.history) : ASSUMED_TIMINGS;
  for (const drill of drills) {
    let written = drillSettings(drill, target, timings);
    const skipped = skipReason(drill, results, target);
    if (skipped) {
      record({ written, skipped });
      continue;
    }

    let run = await runDrill(written);
    if (drill.needsWork && !timings.holdsRequests && run && foundNothingUnderWay(run)) {
      timings = { ...timings, holdsRequests: true };
      written = drillSettings(drill, target, timings);
      run = await runDrill(written);
    }
    if (!run) break;
    record({ written, run });
    if (drill.name === 'plain') {
      timings = {
        ...timings,
        stopMs: run.result.metrics.stopMs ?? timings.stopMs,
        neverExits: found(run, 'never-exits'),
      };
    }
  }
  return results;
}

async function runControl(
  target: CheckTarget,
  runDrill: (written: DrillSettings, once?: boolean) => Promise<Run | undefined>,
): Promise<Run | undefined> {
  let run = await runDrill(controlSettings(target, false, FIRST_READY_TIMEOUT), true);
  const slow = run?.result.ending === 'never-ready' && target.readyTimeout === undefined && mayJustBeSlow(run.history);
  if (slow || run?.result.doubt) run = await runDrill(controlSettings(target));
  if (!run || !found(run, 'fails-without-fault') || run.result.causes.timeout) return run;

  // A longer run tells passing failures and a dying child from the rest. It never overturns the first failure.
  const extendedRun = await runDrill(controlSettings(target, true));
  return extendedRun?.result.verdict === 'fail' ? extendedRun : run;
}

const NOTHING_UNDER_WAY: readonly ReasonCode[] = ['fault-not-fired', 'fault-failed', 'no-work-in-flight'];

export function foundNothingUnderWay({ result }: Run): boolean {
  return NOTHING_UNDER_WAY.some((reasonCode) => reasonCode === result.reasonCode);
}

function skipReason(drill: Drill, results: readonly DrillResult[], { port }: CheckTarget): string | undefined {
  const [control, ...others] = results.flatMap((result) => ('run' in result ? result.run : []));
  // A server that is merely early is drilled once it has warmed up.
  const onlyEarly = control?.result.missed.length === 1 && found(control, 'ready-too-early');
  if (control?.result.verdict !== 'pass' && !onlyEarly)
    return 'the control run did not pass, so nothing could be blamed on a fault';

  // With a port of its own choosing, a server that cannot bind it again cannot start for any further drill.
  const blocking: readonly FindingCode[] =
    port === undefined ? drill.skipAfter : [...drill.skipAfter, 'port-not-reusable'];
  for (const run of others) {
    const { name } = run.result;
    // What a harsher drill finds says nothing about the ordinary stop that the others build on.
    const code = blocking.find((each) => found(run, each) && (name === 'plain' || !isOfPlainStop(each)));
    if (code) return `it would only show ${code} again`;
    if (name === 'plain' && drill.needsWork && foundNothingUnderWay(run)) return 'no request could be caught under way';
  }
  return undefined;
}

const isOfPlainStop = (code: FindingCode): boolean =>
  code !== 'port-not-reusable' && code !== 'idle-connection-blocks-exit';
