import type { Signal } from '../../../core/primitives/signals.js';
import type { Recipe } from '../../../judge/rule.js';

/** The stop signals, whose numbers are the same on every system. */
const NUMBERS: Partial<Record<Signal, number>> = { SIGINT: 2, SIGQUIT: 3, SIGTERM: 15 };

export const uwsgi: Recipe = (signal) =>
  NUMBERS[signal]
    ? {
        text: `No signal makes uWSGI 2.0 drain and exit: SIGTERM reloads it, or with die-on-term cuts its requests. Bind ${signal} to gracefully_kill_them_all.`,
        usage:
          'Add these settings to the [uwsgi] section. Listen with http-socket or socket: the router that http starts does not drain.',
        code: `master = true
hook-master-start = unix_signal:${NUMBERS[signal]} gracefully_kill_them_all
# For a signal during start-up, which uWSGI would lose.
hook-pre-app = unix_signal:${NUMBERS[signal]} _exit
die-on-term = true
# Workers exit if the master is killed.
no-orphans = true
# http-socket closes each connection after one response.
add-header = Connection: close`,
      }
    : { text: `uWSGI does not drain and exit on ${signal}. Make the stop signal SIGTERM.` };
