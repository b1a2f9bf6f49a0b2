// Does the work of each Idempotency-Key once, and remembers the keys in a file that outlives the run.
import { appendFileSync, readFileSync } from 'node:fs';
import { serve, work } from '../../../fixtures/servers/service.mjs';

const [file] = process.argv.slice(2);

const { drain } = serve((request, response) => {
  const key = request.headers['idempotency-key'];
  if (key && !readFileSync(file, 'utf8').includes(`${key}\n`)) {
    appendFileSync(file, `${key}\n`);
    appendFileSync(process.env.EXITDRILL_EFFECTS, `done ${key}\n`);
  }
  work(request, response);
});
process.on('SIGTERM', drain);
