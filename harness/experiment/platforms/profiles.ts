/** Each platform's defaults, in the keys of `supervisor`. docs/platforms.md gives their sources, and what is not imitated. */
import type { ProfileName } from '../vocabulary.js';

type Keys = Readonly<Record<string, unknown>>;

export interface Profile {
  readonly restart: Keys;
  readonly stop: Keys;
  readonly survivors: 'leave' | 'kill';
  /** These two are opt-in everywhere, so they apply only where the experiment has such a section. */
  readonly liveness?: Keys;
  readonly memory?: Keys;
}

export const PROFILES: Readonly<Record<ProfileName, Profile>> = {
  kubernetes: {
    restart: { when: 'always', delay: ['0s', '10s', '20s', '40s', '80s', '160s', '300s'], resetAfter: '600s' },
    stop: { signal: 'SIGTERM', target: 'main', grace: '30s', preStopInGrace: true },
    survivors: 'kill',
    liveness: { interval: '10s', timeout: '1s', failures: 3 },
  },
  docker: {
    restart: { when: 'never', delay: { initial: '100ms', factor: 2, max: '60s' }, resetAfter: '10s' },
    stop: { signal: 'SIGTERM', target: 'main', grace: '10s' },
    survivors: 'kill',
  },
  systemd: {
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
  },
  pm2: {
    // pm2 stops at the 16th short run, which is after 15 restarts.
    restart: { when: 'always', delay: '0s', counting: 'short-runs', minUptime: '1s', limit: 15, window: '16s' },
    stop: { signal: 'SIGINT', target: 'tree', grace: '1600ms' },
    survivors: 'leave',
    memory: { source: 'main-rss', interval: '30s', action: 'stop' },
  },
  supervisord: {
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
  },
  runit: {
    restart: { when: 'always', delay: '0s', minUptime: '1s', shortRunDelay: ['1s'] },
    // The grace is how long `sv stop` waits before it reports.
    stop: { signal: 'SIGTERM', wake: true, target: 'main', grace: '7s', kill: 'none' },
    survivors: 'leave',
  },
};
