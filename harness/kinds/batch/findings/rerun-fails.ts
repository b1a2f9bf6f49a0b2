import { type BatchRule, describeRounds, marginOfHang } from './shared/evidence.js';

export const rerunFails: BatchRule = {
  severity: 'error',
  title: 'A command that was cut short fails when it is run again',
  cause: 'The first run left a lock, or work half done, that the next cannot get past.',
  fix: 'Lock with flock, which ends with the process, rather than by a file that exists. Write each file under another name, and rename it once it is whole.',
  detail:
    'Found when the rerun does not exit with 0, unless a second clean run exits with the same code. Also when the rerun has not ' +
    'ended after 15 s, or ten times the length of a clean run if that is longer.',
  timingIndependent: true,
  margin: marginOfHang,
  countedIn: ['failed'],
  detect: (evidence) =>
    evidence.plan.interrupt === 'overlap'
      ? undefined
      : describeRounds(evidence, 'failed', ({ failure }) => `The rerun ${failure}`),
};
