import { type BatchRule, describeDifferences, describeRounds } from './shared/evidence.js';

export const overlapDiffers: BatchRule = {
  severity: 'error',
  title: 'Two copies of a command at once leave another result than clean runs do',
  cause: 'Both copies take up the same work, or write to the same file.',
  fix: 'Hold a lock for the whole run, and exit or wait if it is taken: `flock -n FILE COMMAND`, or an advisory lock in the database.',
  detail:
    'Found when the result is neither what one clean run leaves, nor what two leave one after the other. A copy that refuses ' +
    'to run, with any exit code, or that waits for the other, is correct.',
  timingIndependent: true,
  countedIn: ['differed'],
  detect: (evidence) =>
    evidence.plan.interrupt === 'overlap' ? describeRounds(evidence, 'differed', describeDifferences) : undefined,
};
