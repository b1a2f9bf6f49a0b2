/** Reads what the command has left: its files or the audit's output, and the invariants. */

import { shortDigest } from '../../core/primitives/digest.js';
import { formatDuration } from '../../core/primitives/format.js';
import { recordsIn } from '../../core/primitives/records.js';
import type { Contents } from '../../core/world/data.js';
import { type Answers, tryAll } from '../../engine/audit/invariants/round.js';
import { Session } from '../../engine/load/session.js';
import type { Runner } from './runner.js';
import { type Task, until } from './task.js';

export const AUDIT = "the audit's output";

export function* readResult({ prepared, plan, data }: Runner): Task<Contents> {
  const { audit, comparesFiles, timeoutMs } = plan;
  if (audit === undefined) return comparesFiles ? data.read() : new Map();
  const { processes, clock } = prepared.world;
  let output = '';
  const timer = clock.after(timeoutMs, () =>
    prepared.refuse(['audit'], `its command was still running after ${formatDuration(timeoutMs)}. It must exit.`),
  );
  const collect = (text: string): void => {
    output += text;
  };
  const damage = (yield* until<string | null>((done) => processes.runForOutput(audit, collect, done))) ?? undefined;
  timer.cancel();
  return new Map([[AUDIT, { lines: recordsIn(output), digest: shortDigest(`${damage}${output}`), damage }]]);
}

export function askInvariants({ prepared: { world }, plan }: Runner): Task<Answers> {
  const asker = {
    world,
    session: new Session(world),
    withWorker: (failed: (why: string) => void) => failed('a batch command serves no requests'),
    hindrance: () => undefined,
  };
  return until((done) => tryAll(asker, plan.invariants, done));
}
