import type { Profile } from './shared/profile.js';

const PROBE = { interval: '10s', timeout: '1s', failures: 3 };

export const kubernetes: Profile = {
  restart: { when: 'always', delay: ['0s', '10s', '20s', '40s', '80s', '160s', '300s'], resetAfter: '600s' },
  stop: { signal: 'SIGTERM', target: 'main', grace: '30s', preStopInGrace: true },
  survivors: 'kill',
  liveness: { ...PROBE, begins: 'started' },
  startup: PROBE,
  readiness: PROBE,
  memory: { source: 'pss' },
  deploy: { surge: '25%', unavailable: '25%' },
};
