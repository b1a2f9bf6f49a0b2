import type { Profile } from './shared/profile.js';

export const kubernetes: Profile = {
  restart: { when: 'always', delay: ['0s', '10s', '20s', '40s', '80s', '160s', '300s'], resetAfter: '600s' },
  stop: { signal: 'SIGTERM', target: 'main', grace: '30s', preStopInGrace: true },
  survivors: 'kill',
  liveness: { interval: '10s', timeout: '1s', failures: 3 },
};
