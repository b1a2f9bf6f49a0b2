/** Runs the drills in turn, each timed from what the ones before it showed. */

import type { FindingCode } from '../experiment/names.js';
import type { ReasonCode } from '../judge/reason-codes.js';
import { mayJustBeSlow } from '../kinds/shared/process/never-ready.js';
import type { Run, RunRequest } from '../run/attempt.js';
import { formatMs } from './drill-parts.js';
import { CONTROL, type Drill } from './drills.js';
import { ASSUMED_TIMINGS, type ServerTimings, timingsOf } from './server-timings.js';
import { asExperiment, buildDrill, type CheckTarget, type DrillSettings } from './target.js';

/** A first look at the start is short, so that a server on the wrong port is not waited for for a minute. */
const FIRST_LOOK = '6s';
const PATIENT = '60s';

export type DrillResult = { readonly written: DrillSettings } & ({ readonly run: Run } | { readonly skipped: string });

export interface DrillRunner {
  /** Gives nothing if it is interrupted first. */
  run(job: RunRequest): Promise<Run | undefined>;
  stepped(step: DrillResult): void;
}

export function drillSettings(drill: Drill, target: CheckTarget, timings: ServerTimings): DrillSettings {
  const readyTimeout = target.readyTimeout ?? formatMs(Math.max(10_000, 5 * timings.startMs));
  return buildDrill(drill.name, drill.description, target, drill.spec(timings, target), readyTimeout);
}

export function controlSettings(target: CheckTarget, watching = false, readyTimeout = PATIENT): DrillSettings {
  return buildDrill(
    CONTROL.name,
    CONTROL.description,
    target,
    CONTROL.spec(watching),
    target.readyTimeout ?? readyTimeout,
  );
}

const found = ({ result }: Run, code: FindingCode): boolean => result.findings.some((finding) => finding.code === code);

export async function check(
  target: CheckTarget,
  drills: readonly Drill[],
  drillRunner: DrillRunner,
): Promise<DrillResult[]> {
  const steps: DrillResult[] = [];
  const step = (next: DrillResult): void => {
    steps.push(next);
    drillRunner.stepped(next);
  };
  const play = (written: DrillSettings, once = false): Promise<Run | undefined> =>
    drillRunner.run({ experiment: asExperiment(written), gates: { expectations: true }, once });

  const control = await runControl(target, play);
  if (!control) return steps;
  step({ written: controlSettings(target, control.history.all('phase-began').length > 2), run: control });

  let timings = control.result.ending === 'complete' ? timingsOf(control.history) : ASSUMED_TIMINGS;
  for (const drill of drills) {
    let written = drillSettings(drill, target, timings);
    const skipped = skipReason(drill, steps, target);
    if (skipped) {
      step({ written, skipped });
      continue;
    }

    let run = await play(written);
    if (drill.needsWork && !timings.holding && run && foundNothingUnderWay(run)) {
      timings = { ...timings, holding: true };
      written = drillSettings(drill, target, timings);
      run = await play(written);
    }
    if (!run) break;
    step({ written, run });
    if (drill.name === 'plain') {
      timings = {
        ...timings,
        stopMs: run.result.metrics.stopMs ?? timings.stopMs,
        hasToBeKilled: found(run, 'never-exits'),
      };
    }
  }
  return steps;
}

async function runControl(
  target: CheckTarget,
  play: (written: DrillSettings, once?: boolean) => Promise<Run | undefined>,
): Promise<Run | undefined> {
  let run = await play(controlSettings(target, false, FIRST_LOOK), true);
  const slow = run?.result.ending === 'never-ready' && target.readyTimeout === undefined && mayJustBeSlow(run.history);
  if (slow || run?.result.doubt) run = await play(controlSettings(target));
  if (!run || !found(run, 'fails-without-fault') || run.result.causes.timeout) return run;

  // A longer look tells failures that pass, or a dying child, from the rest. It never clears the first look.
  const watched = await play(controlSettings(target, true));
  return watched?.result.verdict === 'fail' ? watched : run;
}

const NOTHING_UNDER_WAY: readonly ReasonCode[] = ['fault-not-fired', 'fault-failed', 'no-work-in-flight'];

export function foundNothingUnderWay({ result }: Run): boolean {
  return NOTHING_UNDER_WAY.some((reasonCode) => reasonCode === result.reasonCode);
}

function skipReason(drill: Drill, steps: readonly DrillResult[], { port }: CheckTarget): string | undefined {
  const [control, ...others] = steps.flatMap((step) => ('run' in step ? step.run : []));
  // A server that is merely early is drilled once it has warmed up.
  const onlyEarly = control?.result.missed.length === 1 && found(control, 'ready-too-early');
  if (control?.result.verdict !== 'pass' && !onlyEarly)
    return 'the control run did not pass, so nothing could be blamed on a fault';

  // With a port of its own choosing, a server that cannot bind it again cannot start for any further drill.
  const ruinous: readonly FindingCode[] =
    port === undefined ? drill.skipAfter : [...drill.skipAfter, 'port-not-reusable'];
  for (const run of others) {
    const { name } = run.result;
    // What a harsher drill finds says nothing about the ordinary stop that the others build on.
    const code = ruinous.find((each) => found(run, each) && (name === 'plain' || !isOfPlainStop(each)));
    if (code) return `it would only show ${code} again`;
    if (name === 'plain' && drill.needsWork && foundNothingUnderWay(run)) return 'no request could be caught under way';
  }
  return undefined;
}

const isOfPlainStop = (code: FindingCode): boolean =>
  code !== 'port-not-reusable' && code !== 'idle-connection-blocks-exit';
