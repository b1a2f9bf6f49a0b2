/** The two reasons for a SIGKILL at the end of the grace. Each kind knows its own work, and so detects them itself. */

import type { Explanation } from '../../../../../judge/rule.js';

export const GRACE_TOO_SHORT: Explanation = {
  severity: 'error',
  title: 'The worker was killed while it was still working',
  cause: 'The open requests need longer than the grace, or would never have ended.',
  fix: 'Make the grace longer than the slowest request, with room to spare.',
  detail:
    'Found when SIGKILL, at the end of the grace, cuts off requests or items that the worker had taken. The grace ' +
    'is terminationGracePeriodSeconds in Kubernetes, stop_grace_period in Compose, TimeoutStopSec in systemd, kill_timeout in pm2.',
  needs: 'stop',
  countedIn: ['graceKills'],
};

export const NEVER_EXITS: Explanation = {
  severity: 'error',
  title: 'Its work is over, and the worker still has to be killed',
  cause:
    'A worker that still listens ignores the signal, or is blocked. Otherwise a timer, thread or pool keeps it alive, or its clean-up is slow.',
  fix: 'Handle the signal. When the drain is over, close or stop everything else that is running, or exit outright.',
  detail: 'Every stop then takes the whole grace and ends in SIGKILL.',
  fixIn: {
    Node: 'process.getActiveResourcesInfo() lists what keeps it alive. Clear or unref() timers, and end pools.',
    Python: 'A thread that is not a daemon keeps the interpreter alive: signal it to stop, and join it.',
    Go: 'Look for a goroutine that main waits on and nothing cancels. SIGQUIT prints them all.',
  },
  recipeIn: ['Node', 'Next.js', 'NestJS', 'Python', 'uWSGI'],
  needs: 'stop',
  countedIn: ['graceKills'],
};
