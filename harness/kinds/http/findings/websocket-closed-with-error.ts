import { isErrorClose } from '../../../core/history/status.js';
import { formatList, pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { firstFaultMs } from '../../shared/process/first-fault.js';

/** Libraries and applications give their own meanings to the codes from here up. */
const FIRST_OWN_CODE = 3000;

export const websocketClosedWithError: ProcessRule = {
  severity: 'error',
  title: 'The worker closes WebSockets with an error code',
  cause:
    'With 1011, a handler has failed. With 1008 or a code of its own, the worker refuses the client or its message.',
  fix: "Read the worker's log, and check the WebSocket's path, headers and message. At a stop, close with 1001 or 1012.",
  detail:
    'Found when a close frame has the code 1002, 1003, 1007 to 1011 or 1014, which counts the WebSocket as rejected, unless ' +
    "a service's fault explains it. A code from 3000 up is the application's own, and counts only before any fault.",
  timingIndependent: true,
  hides: { 'fails-without-fault': 'symptom' },
  countedIn: ['rejected'],

  detect({ history, losses }) {
    const faultMs = firstFaultMs(history, history.generations[0]);
    const closes = history.all('websocket-closed');
    if (closes.length === 0) return undefined;
    const excused = new Set(losses.all.filter(({ service }) => service !== undefined).map(({ request }) => request.id));
    const failed = closes.filter(({ id, code, atMs }) =>
      isErrorClose(code) ? !excused.has(id) : code >= FIRST_OWN_CODE && atMs < faultMs,
    );
    const codes = formatList([...new Set(failed.map(({ code }) => String(code)))]);
    const when = failed.every(({ atMs }) => atMs < faultMs) ? ', before any fault' : '';
    return failed[0] && `The worker closed ${pluralise(failed.length, 'WebSocket')} with ${codes}${when}.`;
  },
};
