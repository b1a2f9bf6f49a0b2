import type { Profile } from './shared/profile.js';

export const pm2: Profile = {
  // pm2 stops at the 16th short run, which is after 15 restarts.
  restart: { when: 'always', delay: '0s', counting: 'short-runs', minUptime: '1s', limit: 15, window: '16s' },
  stop: { signal: 'SIGINT', target: 'tree', grace: '1600ms' },
  survivors: 'leave',
  memory: { source: 'main-rss', interval: '30s', action: 'stop' },
};
