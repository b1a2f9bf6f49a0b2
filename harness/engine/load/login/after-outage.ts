import type { Refuse } from '../../services/service-set.js';
import type { Replica } from '../../supervisor/replica-set.js';
import { backSinceMs, tryNewWorker } from '../new-worker.js';
import type { RunContext } from '../run-context.js';
import { logIn } from './log-in.js';

const RETRY_GAP_MS = 250;

/**
 * Logs in. After a fault on a service, the worker has that service's `recovery` to accept the login. If only a new worker
 * accepts it, calls `neverRecovered`. If that one refuses it too, the login is bad input, as it is with no fault.
 */
export function logInAfterOutage(
  context: RunContext,
  replica: Replica,
  done: () => void,
  neverRecovered: () => void,
): void {
  const { world, services, refuse } = context;
  const logInUntil = (giveUpMs: number, loggedIn: () => void, failed: Refuse): void =>
    logIn(context, replica, loggedIn, (path, message) => {
      if (world.clock.nowMs() >= giveUpMs) failed(path, message);
      else world.clock.after(RETRY_GAP_MS, () => logInUntil(giveUpMs, loggedIn, failed));
    });

  if (services.recoveryMs === 0) logIn(context, replica, done);
  else
    logInUntil(backSinceMs(context, replica) + services.recoveryMs, done, (path, message) =>
      tryNewWorker(
        context,
        replica,
        'login',
        (giveUpMs, tried) =>
          logInUntil(
            giveUpMs,
            () => tried(false),
            () => tried(true),
          ),
        (failsAlike) =>
          failsAlike
            ? refuse(path, `${message} A service may also have lost the account in its restart.`)
            : neverRecovered(),
      ),
    );
}
