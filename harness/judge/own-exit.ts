import { exitedByItself } from './fell-to.js';
import type { Ledger } from './ledger.js';
import { describeExit, signalFor } from './life.js';

/** How a generation first ended with no fault to explain it, if one did. */
export function ownExit(ledger: Ledger): string | undefined {
  for (const life of ledger.lives) {
    if (life.exit && exitedByItself(life, ledger)) return `the worker ${describeExit(life.exit)} by itself`;
    if (signalFor(life, 'memory')) return 'the worker went over its memory limit';
    if (signalFor(life, 'liveness') && !signalFor(life, 'freeze')) return 'the worker failed its liveness probe';
  }
  return undefined;
}
