import { describeExit } from '../../../history/generation.js';
import { GRPC_UNIMPLEMENTED } from '../../../history/status.js';
import { countRequests, formatNumber } from '../../../primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { protocolMismatch } from '../../shared/process/protocol-mismatch.js';
import { describeFailures, lossesBeforeFaults } from './shared/losses-before-faults.js';

const NO_SUCH_METHOD = {
  cause: 'The gRPC server does not have the method that was called.',
  fix: 'Name one of its own, as /package.Service/Method (--path; in a file, path under load).',
};

export const failsWithoutFault: ProcessRule = {
  severity: 'error',
  title: 'Requests fail with no fault injected, so nothing can be blamed on a shutdown',
  cause:
    "Unknown from outside. A 4xx suggests the wrong path, method or headers; for anything else, read the worker's log.",
  fix: 'Choose a request that succeeds (--path, --method, --header and --body; in a file, the keys of load), or mend the worker.',
  detail:
    'Found when requests are rejected or dropped before any fault has fired, and no other finding explains it. If none was ' +
    'answered, each protocol is tried once, and the finding names the one that the worker speaks.',
  timingIndependent: true,
  adviceFor: ({ history, plan }) =>
    protocolMismatch(history, plan.worker.protocol) ??
    (history.firstRejectedMs(GRPC_UNIMPLEMENTED) < Infinity ? NO_SUCH_METHOD : undefined),

  detect(evidence) {
    const failed = lossesBeforeFaults(evidence);
    const exit = failed.find(({ fellTo }) => fellTo !== 'none')?.generation?.exit;
    const died = exit ? ` The worker ${describeExit(exit)} by itself.` : '';
    return (
      failed.first &&
      `${formatNumber(failed.length)} of ${countRequests(evidence.history.requests.length)} failed before any fault: ${describeFailures(failed)}.${died}`
    );
  },
};
