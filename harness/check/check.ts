/** Runs the drills in turn, each timed from what the ones before it showed. */
import type { FindingCode } from '../judge/diagnose.js';
import { mayJustBeSlow } from '../judge/never-ready.js';
import type { ReasonCode } from '../judge/reason-codes.js';
import type { Job, Run } from '../run/attempt.js';
import { CONTROL, type Drill } from './drills.js';
import { ms } from './moves.js';
import { ASSUMED_PACE, type Pace, paceOf } from './pace.js';
import { asExperiment, type Subject, type Written, write } from './subject.js';

/** A first look at the start is short, so that a server on the wrong port is not waited for for a minute. */
const FIRST_LOOK = '6s';
const PATIENT = '60s';

export type Step = { readonly written: Written } & ({ readonly run: Run } | { readonly skipped: string });

export interface Examiner {
  /** Gives nothing if it is interrupted first. */
  run(job: Job): Promise<Run | undefined>;
  stepped(step: Step): void;
}

export function writeDrill(drill: Drill, subject: Subject, pace: Pace): Written {
  const readyTimeout = subject.readyTimeout ?? ms(Math.max(10_000, 5 * pace.startMs));
  return write(drill.name, drill.description, subject, drill.script(pace, subject), readyTimeout);
}

export function writeControl(subject: Subject, watching = false, readyTimeout = PATIENT): Written {
  return write(
    CONTROL.name,
    CONTROL.description,
    subject,
    CONTROL.script(watching),
    subject.readyTimeout ?? readyTimeout,
  );
}

const found = ({ result }: Run, code: FindingCode): boolean => result.findings.some((finding) => finding.code === code);

export async function check(subject: Subject, drills: readonly Drill[], examiner: Examiner): Promise<Step[]> {
  const steps: Step[] = [];
  const step = (next: Step): void => {
    steps.push(next);
    examiner.stepped(next);
  };
  const play = (written: Written, once = false): Promise<Run | undefined> =>
    examiner.run({ experiment: asExperiment(written), gates: { expectations: true }, once });

  const control = await runControl(subject, play);
  if (!control) return steps;
  step({ written: writeControl(subject, control.ledger.all('phase-began').length > 2), run: control });

  let pace = control.result.ending === 'complete' ? paceOf(control.ledger) : ASSUMED_PACE;
  for (const drill of drills) {
    let written = writeDrill(drill, subject, pace);
    const skipped = whyRuined(drill, steps, subject);
    if (skipped) {
      step({ written, skipped });
      continue;
    }

    let run = await play(written);
    if (drill.needsWork && !pace.holding && run && foundNothingUnderWay(run)) {
      pace = { ...pace, holding: true };
      written = writeDrill(drill, subject, pace);
      run = await play(written);
    }
    if (!run) break;
    step({ written, run });
    if (drill.name === 'plain') {
      pace = { ...pace, stopMs: run.result.metrics.stopMs ?? pace.stopMs, hasToBeKilled: found(run, 'never-exits') };
    }
  }
  return steps;
}

async function runControl(
  subject: Subject,
  play: (written: Written, once?: boolean) => Promise<Run | undefined>,
): Promise<Run | undefined> {
  let run = await play(writeControl(subject, false, FIRST_LOOK), true);
  const slow = run?.result.ending === 'never-ready' && subject.readyTimeout === undefined && mayJustBeSlow(run.ledger);
  if (slow || run?.result.doubt) run = await play(writeControl(subject));
  if (!run || !found(run, 'fails-without-fault') || run.result.causes.timeout) return run;

  // A longer look tells failures that pass, or a dying child, from the rest. It never clears the first look.
  const watched = await play(writeControl(subject, true));
  return watched?.result.verdict === 'fail' ? watched : run;
}

const NOTHING_UNDER_WAY: readonly ReasonCode[] = ['fault-not-fired', 'fault-failed', 'no-work-in-flight'];

export function foundNothingUnderWay({ result }: Run): boolean {
  return NOTHING_UNDER_WAY.some((reasonCode) => reasonCode === result.reasonCode);
}

function whyRuined(drill: Drill, steps: readonly Step[], { port }: Subject): string | undefined {
  const [control, ...others] = steps.flatMap((step) => ('run' in step ? step.run : []));
  // A server that is merely early is drilled once it has warmed up.
  const onlyEarly = control?.result.missed.length === 1 && found(control, 'ready-too-early');
  if (control?.result.verdict !== 'pass' && !onlyEarly)
    return 'the control run did not pass, so nothing could be blamed on a fault';

  // With a port of its own choosing, a server that cannot bind it again cannot start for any further drill.
  const ruinous: readonly FindingCode[] =
    port === undefined ? drill.ruinedBy : [...drill.ruinedBy, 'port-not-reusable'];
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
