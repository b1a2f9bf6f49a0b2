import type { Profile } from './shared/profile.js';

export const supervisord: Profile = {
  restart: {
    when: 'failure',
    delay: '1s',
    counting: 'failed-starts',
    minUptime: '1s',
    shortRunDelay: ['1s', '2s', '3s'],
    limit: 3,
  },
  stop: { signal: 'SIGTERM', target: 'main', grace: '10s', kill: 'main' },
  survivors: 'leave',
};
