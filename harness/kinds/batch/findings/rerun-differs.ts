import { type BatchRule, describeDifferences, describeRounds } from './shared/evidence.js';

export const rerunDiffers: BatchRule = {
  severity: 'error',
  title: 'A command that is cut short and run again leaves another result than a clean run',
  cause: 'The rerun repeats work that was already done, or skips work that was only begun.',
  fix: 'Write the result under another name, and rename it once it is whole. Or record each item as done in the same transaction as its effect, and skip those that are. If the file is no part of the result, name it with --exclude.',
  detail:
    'Found when the files, or the output of the audit, are neither what one clean run leaves nor what two leave. Values that ' +
    'differ between clean runs are left out, as are the order of lines, locks and leftover temporary files.',
  timingIndependent: true,
  countedIn: ['differed'],
  detect: (evidence) =>
    evidence.plan.interrupt === 'overlap' ? undefined : describeRounds(evidence, 'differed', describeDifferences),
};
