import type { ServerDrill } from '../server-drill.js';
import { clientAbort } from './client-abort.js';
import { control } from './control.js';
import { crash } from './crash.js';
import { crashAfterReply } from './crash-after-reply.js';
import { crashAtStart } from './crash-at-start.js';
import { crashMain } from './crash-main.js';
import { crashMidFlow } from './crash-mid-flow.js';
import { earlyStop } from './early-stop.js';
import { keepAliveHeld } from './keep-alive-held.js';
import { keepAliveIdle } from './keep-alive-idle.js';
import { keepAliveReused } from './keep-alive-reused.js';
import { liveness } from './liveness.js';
import { memory } from './memory.js';
import { pid1 } from './pid-1.js';
import { plain } from './plain.js';
import { portTaken } from './port-taken.js';
import { reload } from './reload.js';
import { restart } from './restart.js';
import { restartMidFlow } from './restart-mid-flow.js';
import { retry } from './retry.js';
import { routingLag } from './routing-lag.js';
import { secondSignal } from './second-signal.js';
import { serviceLate } from './service-late.js';
import { serviceRestart } from './service-restart.js';
import { serviceStall } from './service-stall.js';
import { silentConnection } from './silent-connection.js';
import { slowReader } from './slow-reader.js';
import { startTogether } from './start-together.js';
import { steadyLoad } from './steady-load.js';
import { stopAfterReply } from './stop-after-reply.js';
import { stream } from './stream.js';
import { upgrade } from './upgrade.js';

/** In the order in which they run. The first is the control. */
export const SERVER_DRILLS: readonly [ServerDrill, ...ServerDrill[]] = [
  control,
  plain,
  keepAliveHeld,
  keepAliveIdle,
  keepAliveReused,
  secondSignal,
  steadyLoad,
  slowReader,
  stream,
  upgrade,
  routingLag,
  silentConnection,
  clientAbort,
  reload,
  restart,
  restartMidFlow,
  liveness,
  stopAfterReply,
  serviceLate,
  serviceRestart,
  serviceStall,
  memory,
  // From here on the server has no chance to clean up, so what it leaves behind must not spoil the drills above.
  crash,
  crashMain,
  crashMidFlow,
  crashAfterReply,
  retry,
  earlyStop,
  portTaken,
  startTogether,
  // A pid file that says 1 looks alive to every later start.
  pid1,
  // Its finding would skip any drill after it.
  crashAtStart,
];
