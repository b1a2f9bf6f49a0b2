import { server } from './cli.js';
import { playAndJudge } from './experiment.js';

export const STORE = { command: [process.execPath, server('store.mjs')], ready: { log: 'store is up' } };
export const ORDER = { method: 'POST', path: '/orders', json: { ref: '{id}' } };
export const LIST = { command: ['cat', '{dir}/orders'], within: '10ms' };

export const shop = (env = {}) => ({
  command: [process.execPath, server('shop.mjs')],
  env: { STORE_FILE: '{dir}/orders', ...env },
});

/** Runs the shop for real. It keeps its orders in a file, unless the settings give it a store. */
export const runShop = (settings) => playAndJudge({ worker: shop(), load: { burst: 1 }, ...settings }, 'real');

export const blame = ({ losses }) => losses.map(({ count, fellTo, service }) => [count, fellTo, service]);
export const logOf = (run, name) =>
  run.eventsOf('logged').flatMap(({ service, line }) => (service === name ? line : []));
