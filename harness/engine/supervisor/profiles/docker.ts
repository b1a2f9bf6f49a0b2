import type { Profile } from './shared/profile.js';

export const docker: Profile = {
  restart: { when: 'never', delay: { initial: '100ms', factor: 2, max: '60s' }, resetAfter: '10s' },
  stop: { signal: 'SIGTERM', target: 'main', grace: '10s' },
  survivors: 'kill',
  memory: { source: 'pss' },
};
