import { pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { wasCut } from './shared/stop-losses.js';

export const websocketNotClosed: ProcessRule = {
  severity: 'warning',
  title: 'WebSockets are cut at a stop, with no close frame',
  cause: 'The worker destroys its sockets, or exits, without the closing handshake.',
  fix: 'On the stop signal, send each WebSocket a close frame with the code 1001, and wait a moment for the answer.',
  detail: 'Clients see an abnormal closure (1006), so they cannot tell a deploy from a crash or a broken network.',
  fixIn: {
    Node: 'Call ws.close(1001) on each client, not ws.terminate().',
    Python: 'Await websocket.close(1001) for each client.',
    Go: 'srv.Shutdown does not reach hijacked connections. Close them from srv.RegisterOnShutdown.',
  },
  timingIndependent: true,
  needs: 'stop',

  detect({ losses, plan }) {
    const cut = losses
      .to('stop')
      .filter(
        (loss) =>
          plan.load[loss.request.phase]?.request.stream === 'websocket' && loss.stage === 'responding' && wasCut(loss),
      );
    return (
      cut.first &&
      `${pluralise(cut.length, 'WebSocket was', 'WebSockets were')} cut after the stop signal, with no close frame.`
    );
  },
};
