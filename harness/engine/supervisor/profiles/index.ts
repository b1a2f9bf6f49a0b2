/** Every profile, under its own name. */
export { docker } from './docker.js';
export { kubernetes } from './kubernetes.js';
export { pm2 } from './pm2.js';
export { runit } from './runit.js';
export { supervisord } from './supervisord.js';
export { systemd } from './systemd.js';
