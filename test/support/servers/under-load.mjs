// Answers a hundred requests. Then it turns the rest away, or with the argument `exits`, it exits.
import { serve } from '../../../fixtures/servers/service.mjs';

let answered = 0;
const { drain } = serve((_, response) => {
  if (answered++ < 100) response.end('done\n');
  else if (process.argv.includes('exits')) process.exit(1);
  else response.writeHead(429).end();
});
process.on('SIGTERM', drain);
