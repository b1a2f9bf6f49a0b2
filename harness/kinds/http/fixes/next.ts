import type { Recipe } from '../../../judge/rule.js';
import { nodeDrain } from './shared/node-drain.js';

export const next: Recipe = (signal) => ({
  text: 'Drain the server before Next.js exits.',
  usage: 'Save this code as server.mjs, and run `NODE_ENV=production node server.mjs` in place of `next start`.',
  code: `import { createServer } from 'node:http';
import next from 'next';

${nodeDrain(signal, 'JavaScript')}

const app = next({ dev: false });
await app.prepare();
const server = createServer(app.getRequestHandler());
drainOnSignal(server);
server.listen(process.env.PORT ?? 3000);`,
});
