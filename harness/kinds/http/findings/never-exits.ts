import type { Finding } from '../../../judge/rule.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { NEVER_EXITS } from '../../shared/process/findings/shared/grace-kills.js';
import type { Stall } from './shared/stall.js';
import { marginOfStall, stalledStops } from './shared/stops.js';

export const neverExits: ProcessRule = {
  ...NEVER_EXITS,
  margin: marginOfStall,

  adviceFor(evidence) {
    const [stop] = stalledStops(evidence, 'listener', 'nothing');
    return stop && (stop.generation.pid1 && !stop.stall.listenersKnown ? AS_UNSEEN_PID_1 : ADVICE[stop.stall.port]);
  },

  detect(evidence) {
    const [stop] = stalledStops(evidence, 'listener', 'nothing');
    return stop && `The worker ${stop.stall.description}. ${SEEN[stop.stall.port]}`;
  },
};

const SEEN: Readonly<Record<Stall['port'], string>> = {
  unknown: 'Whether it still listened could not be seen.',
  closed: 'No connection was left.',
  listening: 'The port was still open.',
  answering: 'The worker still listened, and answered a request half way through the grace.',
  blocked: 'The worker still held the port, but did not answer a request in the second half of the grace.',
};

const ADVICE: Readonly<Record<Stall['port'], Partial<Pick<Finding, 'cause' | 'fix'>>>> = {
  closed: {
    cause:
      'The worker has closed its listener. Either a timer, thread or pool keeps it alive, or its clean-up needs longer than the grace.',
  },
  unknown: {},
  listening: {},
  answering: { cause: 'The worker ignores the signal, or its handler does not close the listener within the grace.' },
  blocked: {
    cause:
      'The worker no longer takes requests. Its signal handler may be in a deadlock, or the worker waits for a connection or a thread that never ends.',
    fix: "Let the handler only set a flag, or start the shutdown on another thread. In Python's socketserver, never call shutdown() on the thread of serve_forever().",
  },
};

const AS_UNSEEN_PID_1 = {
  cause:
    'PID 1 has no handler for the signal, or is a shell that does not pass it on. Which process listens could not be seen.',
  fix: 'Start the server with no shell before it, and handle the signal there.',
};
