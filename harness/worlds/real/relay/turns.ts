/** Makes steps of a connection's bytes. A turn is a message of the worker, and the service's reply. */

import type { StepLog, StepUnderWay } from '../step-log.js';
import type { Inspector, RelayedConnection } from './connection.js';
import { labeller, plainLabel } from './labels.js';

export function turnsOf(service: string, connection: RelayedConnection, log: StepLog): Inspector {
  const labelOf = labeller();
  let follows: string | undefined;
  /** The worker may send several messages before the first reply. */
  const unreplied: StepUnderWay[] = [];
  return {
    fromWorker(bytes) {
      for (const text of labelOf(bytes) ?? (unreplied.length > 0 ? [] : [plainLabel(bytes)])) {
        const label = `${service}: ${text}`;
        const step = log.begin(label, follows);
        follows = label;
        unreplied.push(step);
        step.holdBefore?.(connection.hold());
      }
    },
    fromService({ length }) {
      // Which replies share a packet is chance.
      const bytes = Math.round(length / unreplied.length);
      for (const step of unreplied.splice(0)) {
        log.replied(step, bytes);
        step.holdAfter?.(connection.hold());
      }
    },
  };
}
