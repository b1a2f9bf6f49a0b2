import type { Profile } from './shared/profile.js';

export const runit: Profile = {
  restart: { when: 'always', delay: '0s', minUptime: '1s', shortRunDelay: ['1s'] },
  // The grace is how long `sv stop` waits before it reports.
  stop: { signal: 'SIGTERM', wake: true, target: 'main', grace: '7s', kill: 'none' },
  survivors: 'leave',
};
