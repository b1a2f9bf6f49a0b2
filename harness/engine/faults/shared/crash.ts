import type { SignalReason } from '../../../core/history/events.js';
import type { Crash, Hold } from '../../../core/world/steps.js';
import type { RunContext } from '../../load/run-context.js';
import type { Replica } from '../../supervisor/replica-set.js';
import type { Done } from '../fault-type.js';
import { sendSignal } from './send-signal.js';

/** Kills the worker's whole tree, and has its data folder put back as that crash leaves it. */
export function killAndRewind(
  { crash, atOnce }: { readonly crash: Crash; readonly atOnce?: boolean },
  replica: Replica | undefined,
  { world: { disk } }: RunContext,
  held: Hold | undefined,
  done: Done,
): void {
  const reason: SignalReason = crash === 'kill' ? 'kill' : 'power-loss';
  const missed: Done = (failure) => {
    held?.release();
    done(failure);
  };
  sendSignal(replica, { signal: 'SIGKILL', target: 'tree', reason, atOnce }, missed, () => {
    held?.abandon();
    if (disk) disk.rewind(crash, done);
    else done('changes to files are not recorded');
  });
}
