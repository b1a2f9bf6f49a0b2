/** The checks of --strict, other than those on baselines. */
import type { Gap } from '../../judge/gap.js';
import type { Judgement } from './result.js';

export function failIfProgramMissing<Run extends Judgement>(run: Run): Run {
  return run.reasonCode === 'missing-program' ? { ...run, verdict: 'fail' } : run;
}

export function orphanBaseline(name: string): Gap {
  return {
    verdict: 'fail',
    reasonCode: 'orphan-baseline',
    reason: `the baseline ${name}.json has no experiment under ./experiments. Restore the experiment, or delete the baseline`,
  };
}
