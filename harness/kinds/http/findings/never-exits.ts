import type { Finding } from '../../../judge/rule.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import type { Stall } from './shared/stall.js';
import { marginOfStall, stalledStops } from './shared/stops.js';

export const neverExits: ProcessRule = {
  severity: 'error',
  title: 'No request is left, and the worker still has to be killed',
  cause:
    'If it still listens, it ignores the signal or its handler is blocked. If not, a timer, thread or pool keeps it alive.',
  fix: 'Handle the signal. When the drain is over, close or stop everything else that is running, or exit outright.',
  detail:
    'Every stop then takes the whole grace and ends in SIGKILL. A worker that is merely slow to clean up looks the same ' +
    'until it exits, so compare the time that it was given with what it needs.',
  fixIn: {
    Node: 'process.getActiveResourcesInfo() lists what keeps it alive. Clear or unref() timers, and end pools.',
    Python: 'A thread that is not a daemon keeps the interpreter alive: signal it to stop, and join it.',
    Go: 'Look for a goroutine that main waits on and nothing cancels. SIGQUIT prints them all.',
  },
  recipeIn: ['Node', 'Next.js', 'NestJS', 'Python'],

  needs: 'stop',
  margin: marginOfStall,

  adviceFor(evidence) {
    const [stop] = stalledStops(evidence, 'listener', 'nothing');
    return stop && (stop.generation.pid1 && !stop.stall.listenersKnown ? AS_UNSEEN_PID_1 : ADVICE[stop.stall.port]);
  },
  countedIn: ['graceKills'],

  detect(evidence) {
    const [stop] = stalledStops(evidence, 'listener', 'nothing');
    return stop && `The worker ${stop.stall.description}. ${SEEN[stop.stall.port]}`;
  },
};

const SEEN: Readonly<Record<Stall['port'], string>> = {
  unknown: 'Whether it still listened could not be seen.',
  closed: 'It had no connection left.',
  listening: 'It was still listening.',
  answering: 'It was still listening, and answered a request half way through the grace.',
  blocked: 'It still held the port, but did not answer a request in the second half of the grace.',
};

const ADVICE: Readonly<Record<Stall['port'], Partial<Pick<Finding, 'cause' | 'fix'>>>> = {
  closed: {
    cause: 'It has closed its listener, and a timer, thread or pool keeps it alive. Which one is unknown from outside.',
  },
  unknown: {},
  listening: {},
  answering: { cause: 'It ignores the signal, or its handler never closes the listener.' },
  blocked: {
    cause:
      'It is blocked, as by a deadlock in its signal handler: the handler waits for the very thread that it runs on.',
    fix: "Let the handler only set a flag, or start the shutdown on another thread. In Python's socketserver, never call shutdown() on the thread of serve_forever().",
  },
};

const AS_UNSEEN_PID_1 = {
  cause:
    'PID 1 has no handler for the signal, or is a shell that does not pass it on. Which process listens could not be seen.',
  fix: 'Start the server with no shell before it, and handle the signal there.',
};
