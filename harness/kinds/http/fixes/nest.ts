import type { Recipe } from '../../../judge/rule.js';
import { nodeDrain } from './shared/node-drain.js';

export const nest: Recipe = (signal) => ({
  text: 'enableShutdownHooks() runs onModuleDestroy before it drains the server. Drain first, and then call app.close().',
  usage:
    'Save this code as src/drain.ts. In main.ts, call closeOnSignal(app) before app.listen(), in place of ' +
    'app.enableShutdownHooks(). The same hooks run, after the drain.',
  code: `import { subscribe } from 'node:diagnostics_channel';
import type { Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

export function closeOnSignal(app: { close(signal?: string): Promise<unknown> }) {
  drainOnSignal(async () => {
    await app.close('${signal}');
    process.exit(0);
  });
}

${nodeDrain(signal, { typeScript: true })}`,
});
