/** What a set of runs comes to. The runs of `check`, `tune`, `accept` and `hunt` count as that command counted them. */

import { group } from 'd3-array';
import { type CheckSummary, summariseDrills } from '../../commands/check/summary.js';
import type { Gap } from '../../judge/gap.js';
import { overall, type StatedDecision } from '../../judge/verdict.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { suiteIdOf } from '../../storage/store/stored-run.js';

export interface Conclusion extends StatedDecision, Partial<Pick<CheckSummary, 'findings'>> {
  readonly runs: readonly RunResult[];
  /** The runs whose own verdicts count. The others were samples or trials, and their command's answer counts for them. */
  readonly deciding: readonly StatedDecision[];
  readonly gaps: readonly Gap[];
}

export function conclude(
  given: readonly RunResult[],
  knownGaps: readonly Gap[],
  titleOf: (run: RunResult) => string,
): Conclusion {
  const commands = [...group(given, suiteIdOf).values()];
  const checks = commands.flatMap((drills) =>
    drills[0]?.suite?.command === 'check' ? summariseDrills(drills, drills[0].suite.ignored ?? []) : [],
  );
  const ofChecks = new Map(checks.flatMap(({ runs }) => runs.map((run) => [run.dir, run])));
  const runs = given.map((run) => ofChecks.get(run.dir) ?? run);

  const gaps = [...knownGaps];
  const deciding = [...group(runs, (run) => `${suiteIdOf(run)} ${run.name}`).values()].flatMap(
    (ofExperiment): (StatedDecision & { name?: string })[] => {
      const { name, tuning, acceptance } = ofExperiment.find((run) => run.tuning ?? run.acceptance) ?? {};
      const answer = tuning ?? acceptance;
      if (!answer)
        return ofExperiment.map((run) => ({ ...run, name: run.hunt && runs.length === 1 ? undefined : titleOf(run) }));
      const { verdict, reasonCode } = answer;
      const reason = acceptance ? `${name}: ${answer.reason}` : `${answer.reason}`;
      if ((verdict !== 'fail' && verdict !== 'inconclusive') || !reasonCode) return [{ verdict, reasonCode, reason }];
      gaps.push({ verdict, reasonCode, reason });
      return [];
    },
  );

  const [check] = commands.length === 1 && gaps.length === 0 ? checks : [];
  const { verdict, reason, reasonCode } = check ?? overall([...gaps, ...deciding]);
  return { verdict, reason, reasonCode, findings: check?.findings, runs, deciding, gaps };
}
