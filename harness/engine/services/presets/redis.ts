import type { Preset } from './shared/preset.js';
import { urlPart } from './shared/url-part.js';

/** A write reaches the kernel before it is confirmed, so it survives any kill. `everysec` would put some writes off. */
const DEFAULTS = ['--appendonly', 'yes', '--appendfsync', 'no'];
/** After the user's options, since the run depends on them. */
const FIXED = ['--bind', '127.0.0.1', '--daemonize', 'no', '--logfile', '', '--loglevel', 'notice'];

export const redis: Preset = {
  program: 'redis-server',
  package: 'redis-server',
  readyLog: 'Ready to accept connections',
  url(port, { args }) {
    const password = args.findLast((_, index) => args[index - 1] === '--requirepass');
    return `redis://${password ? `default:${urlPart(password)}@` : ''}127.0.0.1:${port}`;
  },
  argv: ({ file, port, dir, args }) => [file, ...DEFAULTS, ...args, ...FIXED, '--port', `${port}`, '--dir', dir],
};
