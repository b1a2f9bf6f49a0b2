import type { Recipe } from '../../../judge/rule.js';
import { nodeDrain } from './shared/node-drain.js';

export const nest: Recipe = (signal) => ({
  text: 'Drain the server before app.close().',
  usage: 'Use this code as main.ts, without enableShutdownHooks(). app.close() runs the same hooks, after the drain.',
  code: `import type { Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { NestFactory } from '@nestjs/core';
import { AppModule } from './app.module';

${nodeDrain(signal, 'TypeScript')}

async function bootstrap() {
  const app = await NestFactory.create(AppModule);
  drainOnSignal(app.getHttpServer(), () => app.close());
  await app.listen(process.env.PORT ?? 3000);
}
bootstrap();`,
});
