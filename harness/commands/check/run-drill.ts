/** Runs one drill, and runs it again in another form where the first leaves two causes open. */

import { runtimeIn } from '../../core/history/generation.js';
import { highest } from '../../core/primitives/statistics.js';
import { ofType } from '../../judge/objection.js';
import type { ReasonCode } from '../../judge/reason-codes.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { requestsAtSignals } from '../../kinds/http/request-work.js';
import type { Run } from '../run/attempt.js';
import type { CheckTarget } from './check-target.js';
import type { Drill } from './drill.js';
import { formatMs } from './drill-parts.js';
import type { ServerTimings } from './server-timings.js';
import { buildDrill, type DrillSettings } from './target.js';

export type RunSettings = (written: DrillSettings, once?: boolean) => Promise<Run | undefined>;

interface Ran {
  readonly written: DrillSettings;
  readonly run: Run;
  /** With what this drill has shown of the server. */
  readonly timings: ServerTimings;
}

/** A server that lives on for this long after it has closed its connections closed them by choice. */
const OUTLIVES_MS = 50;

export function drillSettings(drill: Drill, target: CheckTarget, timings: ServerTimings): DrillSettings {
  const readyTimeout = target.readyTimeout ?? formatMs(Math.max(10_000, 5 * timings.startMs));
  return buildDrill(drill.name, drill.description, target, drill.spec(timings, target), readyTimeout);
}

/** Gives nothing if the check is interrupted. */
export async function runDrill(
  drill: Drill,
  target: CheckTarget,
  known: ServerTimings,
  runSettings: RunSettings,
): Promise<Ran | undefined> {
  const runWith = async (timings: ServerTimings): Promise<Ran | undefined> => {
    const written = drillSettings(drill, target, timings);
    const run = await runSettings(written);
    return run && { written, run, timings };
  };

  let ran = await runWith(known);
  if (
    ran &&
    drill.needsWork &&
    !known.byEvents &&
    known.aim === 'at-work' &&
    isBusy(ran.run) &&
    foundNothingUnderWay(ran.run)
  )
    ran = await runWith({ ...known, byEvents: true });
  if (ran && drill.needsWork && ran.timings.aim === 'at-work' && foundNothingUnderWay(ran.run))
    ran = await runWith({ ...ran.timings, aim: 'half-sent' });
  if (ran && drill.name === 'plain' && ran.timings.aim === 'at-work' && refusedWhatItHadRead(ran.run))
    ran = await runWith({ ...ran.timings, awaitsSettling: true });
  if (ran && drill.name === 'plain' && closedHalfSent(ran.run)) {
    const frozen = await runWith({ ...ran.timings, aim: 'frozen' });
    if (!frozen || frozen.run.result.verdict === 'fail' || showsDrain(ran.run, frozen.run)) ran = frozen;
  }
  // Letting go has shown that idle connections hold the server up. Only waiting shows for how long.
  if (ran && found(ran.run, 'idle-connection-blocks-exit') && ran.run.history.all('released').length > 0)
    ran = await runWith({ ...ran.timings, awaitsGrace: true });
  return ran;
}

/**
 * A server that exits at once also answers every request that is over before it sees the signal. So it must have shown
 * an orderly stop as well: it outlived its connections, or it raised the signal again at the end.
 */
function showsDrain(halfSent: Run, { result, history }: Run): boolean {
  // From one run to the next, Go 1.26 answers or closes a request that comes together with the signal.
  if (result.verdict !== 'pass' || result.losses.length > 0 || runtimeIn(history) === 'Go') return false;
  const lastEndMs = highest(halfSent.history.requests.map(({ endedMs }) => endedMs)) ?? Infinity;
  const exitMs = halfSent.history.generations[0]?.exit?.atMs ?? 0;
  return exitMs - lastEndMs >= OUTLIVES_MS || Boolean(history.generations[0]?.exit?.signal);
}

/** A correct server may refuse a request that it read just before the signal. One that abandons its work looks the same. */
const refusedWhatItHadRead = ({ result }: Run): boolean =>
  result.verdict === 'pass' && result.losses.some(({ outcome, stage }) => outcome === 'rejected' && stage === 'read');

export const found = ({ result }: Run, code: FindingCode): boolean =>
  result.findings.some((finding) => finding.code === code || finding.inPlaceOf?.includes(code));

const NOTHING_UNDER_WAY: readonly ReasonCode[] = ['fault-not-fired', 'fault-failed', 'no-work-in-flight'];

export const isBusy = ({ result }: Run): boolean => result.disturbance.state === 'disturbed';

export function foundNothingUnderWay({ result, attempt }: Run): boolean {
  const [first] = ofType(attempt.objections, 'not-tried');
  return result.verdict === 'inconclusive' && NOTHING_UNDER_WAY.some((code) => code === first?.code);
}

/** Read from the history, since a busy machine gives the run another reason for being inconclusive. */
export function closedHalfSent({ result, history }: Run): boolean {
  return result.verdict === 'inconclusive' && [...requestsAtSignals(history).values()].includes('half-sent');
}
