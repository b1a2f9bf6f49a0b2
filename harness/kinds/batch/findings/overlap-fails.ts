import { type BatchRule, describeRounds, marginOfHang } from './shared/evidence.js';

export const overlapFails: BatchRule = {
  severity: 'error',
  title: 'Of two copies of a command at once, one hangs or both fail',
  cause: "The copies wait for each other, or each trips over the other's files.",
  fix: 'Take one lock before any other work, and exit or wait if it is taken: `flock -n FILE COMMAND`.',
  detail: 'Found when neither copy exits with 0, or one has not ended in the time that a rerun gets.',
  timingIndependent: true,
  margin: marginOfHang,
  countedIn: ['failed'],
  detect: (evidence) =>
    evidence.plan.interrupt === 'overlap'
      ? describeRounds(evidence, 'failed', ({ failure, hungSinceMs }) =>
          hungSinceMs === undefined ? `Both copies failed, and the second ${failure}` : `One copy ${failure}`,
        )
      : undefined,
};
