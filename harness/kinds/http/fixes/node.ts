import type { Recipe } from '../../../judge/rule.js';
import { nodeDrain } from './shared/node-drain.js';

export const node: Recipe = (signal) => ({
  text: `If the program is your own, drain the server in a ${signal} handler.`,
  usage: `Put this code before listen(), in place of your ${signal} handler. It suits node:http, node:https, Express and Fastify, on Node 20.16 or later.`,
  code: `const { subscribe } = process.getBuiltinModule('node:diagnostics_channel');

${nodeDrain(signal)}

drainOnSignal(async () => {
  // Close pools here. In Fastify: await app.close();
  process.exit(0);
});`,
});
