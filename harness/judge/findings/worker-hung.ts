import { counted, requestsWere, time } from '../wording.js';
import type { Rule } from './rule.js';

export const workerHung: Rule = {
  severity: 'error',
  title: 'The worker stayed alive but stopped answering, until its liveness probe had it stopped',
  cause: 'If the probes timed out, it deadlocked or was frozen. If they got a status, check the path.',
  fix: 'Find what blocks it. A shorter supervisor.liveness.interval, fewer failures and a shorter grace cut the cost.',
  detail:
    'A hang costs every request from its start until the replacement is ready: the failed probes, then the whole ' +
    'grace if the worker is too stuck to act on the stop signal, then a start.',

  detect({ ledger, losses }) {
    const life = ledger.lives.find(({ stopping }) => stopping?.reason === 'liveness');
    if (!life?.stopping) return undefined;
    const failures = ledger
      .all('probe-failed')
      .filter(({ generation, probe }) => generation === life.generation && probe === 'liveness');
    const lost = losses.to('hang').length;
    return `The worker was stopped ${time(life.stopping.atMs - (ledger.lives[0]?.spawnedMs ?? 0))} after launch, having failed ${counted(failures.length, 'liveness probe')} (${failures.at(-1)?.result}). ${requestsWere(lost)} lost to the hang.`;
  },
};
