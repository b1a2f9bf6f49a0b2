/** The checks of --strict, other than those on baselines. */
import type { Gap } from '../judge/gap.js';
import type { Judgement } from './result.js';

export function failIfProgramMissing<Run extends Judgement>(run: Run): Run {
  // Results of the first release have no code. There, a missing program is the only cause of a skip in the real world.
  const lacksProgram = run.reasonCode ? run.reasonCode === 'missing-program' : run.world === 'real';
  return run.verdict === 'skipped' && lacksProgram ? { ...run, verdict: 'fail', reasonCode: 'missing-program' } : run;
}

export function orphanBaseline(name: string): Gap {
  return {
    verdict: 'fail',
    reasonCode: 'orphan-baseline',
    reason: `the baseline ${name}.json has no experiment under ./experiments. Restore the experiment, or delete the baseline`,
  };
}
