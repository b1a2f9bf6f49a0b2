import { formatDuration } from '../../../../../core/primitives/format.js';
import { ofType } from '../../../../../judge/objection.js';
import { protocolMismatch } from '../../../../../kinds/shared/process/protocol-mismatch.js';
import type { Run } from '../../../../run/attempt.js';
import { found, isDisturbed } from '../../../run-outcome.js';
import type { ServerDrill } from '../server-drill.js';
import { ASSUMED_TIMINGS, timingsOf } from '../server-timings.js';
import { momentsInFiles } from './shared/kill-moments.js';
import { BURST, OUTCOMES, RESTART } from './shared/parts.js';

export const control: ServerDrill = {
  name: 'control',
  group: 'start',
  description: 'No fault: load the moment it is ready, and again later.',
  races: true,
  // So that a server on the wrong port does not cost a minute.
  firstReadyTimeout: '6s',
  spec: ({ watchesLonger }, { base }) => ({
    readyTimeout: '60s',
    firstStart: { watch: true },
    supervisor: RESTART,
    load: [
      { burst: BURST, sends: 'flow' },
      ...(watchesLonger ? [{ requests: 12, interval: '250ms', sends: 'flow' as const }] : []),
      // The drills are timed from this phase, and aim at the slowest step of a flow.
      {
        burst: BURST,
        sends: base?.flow?.givesRequest ? 'flow' : undefined,
        start: 'settled',
        after: '100ms',
        warmUp: watchesLonger ? undefined : '2s',
      },
    ],
    varies: watchesLonger ? OUTCOMES : undefined,
  }),
  followUps: [
    {
      when: ({ run }, { readyTimeout }) => (readyTimeout === undefined && mayBeSlow(run)) || Boolean(run.result.doubt),
    },
    // A longer run tells passing failures and a dying child from the rest. It never overturns the first failure.
    {
      when: ({ run }) => found(run, 'fails-without-fault') && !run.result.causes.timeout && !speaksAnotherProtocol(run),
      change: { watchesLonger: true },
      keepsFirst: (_first, second) => second?.result.verdict !== 'fail',
    },
  ],
  learn: ({ run }) =>
    run.result.ending === 'complete'
      ? { ...timingsOf(run.history, isDisturbed(run)), fileMoments: momentsInFiles(run.history) }
      : ASSUMED_TIMINGS,
  rulesOut(_later, { run }) {
    // A server that is merely early is drilled once it has warmed up.
    const onlyEarly = run.result.missed.length === 1 && found(run, 'ready-too-early');
    return run.result.verdict === 'pass' || onlyEarly
      ? undefined
      : 'the control run did not pass, so nothing could be blamed on a fault';
  },
  facts({ history, result }) {
    const { spawnedMs = 0, readyMs } = history.generations[0] ?? {};
    const { latencyP50Ms } = result.metrics;
    return [
      ...(readyMs ? [`ready in ${formatDuration(readyMs - spawnedMs)}`] : []),
      ...(latencyP50Ms ? [`${formatDuration(latencyP50Ms)} a request`] : []),
    ];
  },
  adviceOnExit: ({ code, survivors }) =>
    code === 0 && !survivors
      ? "The server exited with code 0, unasked. Its standard input is empty here, as under most supervisors. If it exits when that closes, turn that off, or run it as: sh -c 'tail -f /dev/null | your-server'."
      : undefined,
};

const mayBeSlow = ({ attempt }: Run): boolean =>
  ofType(attempt.objections, 'never-ready').some(({ basis }) => basis !== 'order');

const speaksAnotherProtocol = ({ experiment, history }: Run): boolean =>
  experiment.kind === 'http' && protocolMismatch(history, experiment.plan.worker.protocol) !== undefined;
