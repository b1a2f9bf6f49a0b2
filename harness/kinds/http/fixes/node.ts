import type { Recipe } from '../../../judge/rule.js';
import { nodeDrain } from './shared/node-drain.js';

export const node: Recipe = (signal) => ({
  text: `If the program is your own, drain the server in a ${signal} handler.`,
  usage:
    `Replace your ${signal} handler with this code. \`server\` is the node:http server: what app.listen() returns in ` +
    "Express, or app.server in Fastify. Close pools in cleanUp. With node:https, write 'secureConnection' for 'connection'.",
  code: `${nodeDrain(signal, 'JavaScript')}

drainOnSignal(server);`,
});
