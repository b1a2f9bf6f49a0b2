import { formatDuration, formatList, pluralise } from '../../../../../core/primitives/format.js';
import { resultsNotCompared } from '../../../../../kinds/batch/notices.js';
import { type BatchDrill, cleanLengthMs } from './shared/batch-drill.js';

export const control: BatchDrill = {
  name: 'control',
  group: 'running',
  description: 'Clean runs, which show what the result is, and what differs between any two.',
  spec: () => ({}),
  rulesOut: (_, { run }) => (run.result.verdict === 'pass' ? undefined : 'the control gave no result to compare with'),
  notTried: resultsNotCompared,
  couldShow: () => true,
  facts({ history }) {
    const [[ran], [compared]] = [history.all('ran-clean'), history.all('compared')];
    if (!ran || !compared) return [];
    const { results, varying, changedBySecondRun } = compared;
    return [
      `ran for ${formatDuration(cleanLengthMs(history) ?? ran.tookMs)}`,
      pluralise(ran.steps, 'step'),
      `${pluralise(results, 'result')} to compare`,
      ...(varying.length > 0 ? [`clean runs differ in ${formatList(varying)}`] : []),
      ...(changedBySecondRun.length > 0 ? [`a second run changes ${formatList(changedBySecondRun)}`] : []),
    ];
  },
};
