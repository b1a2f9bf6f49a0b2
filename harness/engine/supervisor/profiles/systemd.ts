import type { Profile } from './shared/profile.js';

export const systemd: Profile = {
  restart: {
    when: 'never',
    delay: '100ms',
    counting: 'starts',
    limit: 5,
    window: '10s',
    cleanExits: [0, 'SIGHUP', 'SIGINT', 'SIGTERM', 'SIGPIPE'],
  },
  stop: { signal: 'SIGTERM', wake: true, target: 'tree', grace: '90s' },
  survivors: 'kill',
  memory: { source: 'pss' },
  withPreStop: { preStopCut: true },
};
