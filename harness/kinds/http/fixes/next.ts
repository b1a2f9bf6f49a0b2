import type { Recipe } from '../../../judge/rule.js';
import { nodeDrain } from './shared/node-drain.js';

/** No custom server: that cannot be used with standalone output, and `next start` is what waits for after(). */
export const next: Recipe = (signal) =>
  signal === 'SIGTERM' || signal === 'SIGINT'
    ? {
        text: `\`next start\` finishes its requests on ${signal} unless NEXT_MANUAL_SIG_HANDLE is set, but it waits for idle connections too.`,
        usage:
          'Save this code as drain.mjs, and run `node --import ./drain.mjs node_modules/next/dist/bin/next start`. With ' +
          'standalone output, run `node --import ./drain.mjs server.js`. Leave NEXT_MANUAL_SIG_HANDLE unset.',
        code: `import { subscribe } from 'node:diagnostics_channel';

${nodeDrain(signal, { leavesServerOpen: true })}

drainOnSignal(() => {
  // Next.js closes its server, waits for after() and exits. While it starts, it may have missed the signal.
  if (process.listenerCount('${signal}') > 1) process.emit('${signal}', '${signal}');
  else process.exit(0);
});`,
      }
    : { text: `Next.js does not drain on ${signal}. Make the stop signal SIGTERM or SIGINT.` };
