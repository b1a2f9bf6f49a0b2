import { describeExit } from '../../../core/history/generation.js';
import { GRPC_UNIMPLEMENTED } from '../../../core/history/status.js';
import { countRequests, formatNumber } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { metAnotherWorker } from '../../shared/process/flow-state.js';
import { protocolMismatch } from '../../shared/process/protocol-mismatch.js';
import { describeFailures, lossesBeforeFaults } from './shared/losses-before-faults.js';

const NO_SUCH_METHOD = {
  cause: 'The gRPC server does not have the method that was called.',
  fix: 'Name one of its own, as /package.Service/Method (--path; in a file, path under load).',
};

const NO_RESPONSE_OVER_TLS = {
  cause:
    "Unknown from outside. A TLS server that wants a client certificate may close with no reason given; otherwise, read the worker's log.",
  fix: 'Try --client-cert and --client-key (in a file, tls under worker), or fix the worker.',
};
const EXITED = { cause: 'The worker exited. Its last lines may say why.', fix: 'Fix what made the worker exit.' };
const STATE_IN_ONE_REPLICA = {
  cause:
    "Every step that failed met another replica than an earlier step of its flow. What those steps made may be in one replica's memory.",
  fix: 'Keep carts and sessions in a database or in Redis, where every replica finds them.',
};
const GRPC_FAILURE = {
  cause:
    "Unknown from outside. The gRPC status may point to the message or the metadata; otherwise, read the worker's log.",
};

export const failsWithoutFault: ProcessRule = {
  severity: 'error',
  title: 'Requests fail with no fault injected, so nothing can be blamed on a shutdown',
  cause:
    "Unknown from outside. A 4xx suggests the wrong path, method or headers; for anything else, read the worker's log.",
  fix: 'Choose a request that succeeds (--path, --method, --header and --body; in a file, the keys of load), or fix the worker.',
  detail:
    'Found when requests are rejected or dropped before any fault has fired, and no other finding explains it. If none was ' +
    'answered, each protocol is tried once, and the finding names the one that the worker speaks.',
  timingIndependent: true,
  adviceFor(evidence) {
    const { history, plan } = evidence;
    const { protocol } = plan.worker;
    const allCutOff = !history.requests.some(({ outcome }) => outcome !== 'dropped');
    return (
      protocolMismatch(history, protocol) ??
      (history.firstRejectedMs(GRPC_UNIMPLEMENTED) < Infinity ? NO_SUCH_METHOD : undefined) ??
      (lossesBeforeFaults(evidence).some(({ fellTo }) => fellTo !== 'none') ? EXITED : undefined) ??
      (lossesBeforeFaults(evidence).some(({ request }) => !metAnotherWorker(request, history))
        ? undefined
        : STATE_IN_ONE_REPLICA) ??
      (protocol.tls && allCutOff ? NO_RESPONSE_OVER_TLS : undefined) ??
      (protocol.name === 'grpc' ? GRPC_FAILURE : undefined)
    );
  },
  losses: lossesBeforeFaults,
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
