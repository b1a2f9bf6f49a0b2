/** What a set of runs comes to. The runs of `check`, `tune`, `accept` and `hunt` count as that command counted them. */

import { group } from 'd3-array';
import type { Gap } from '../../judge/gap.js';
import { overall, type StatedDecision } from '../../judge/verdict.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { suiteIdOf } from '../../storage/store/stored-run.js';
import { type CheckSummary, summariseDrills } from '../check/summary.js';

export interface Conclusion extends StatedDecision, Partial<Pick<CheckSummary, 'findings' | 'gone'>> {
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

  const byExperiment = [...group(runs, (run) => `${suiteIdOf(run)} ${run.name}`).values()];
  const answers = byExperiment.flatMap((each) => answerOver(each) ?? []);
  const ownVerdicts = byExperiment
    .flatMap((each) => (answerOver(each) ? [] : each))
    .map((run) => ({ ...run, name: run.hunt && runs.length === 1 ? undefined : titleOf(run) }));
  const gaps = [...knownGaps, ...answers.filter(isGap)];
  const deciding = [...ownVerdicts, ...answers.filter((answer) => !isGap(answer))];

  const [check] = commands.length === 1 && gaps.length === 0 ? checks : [];
  const { verdict, reason, reasonCode } = check ?? overall([...gaps, ...deciding]);
  return { verdict, reason, reasonCode, findings: check?.findings, gone: check?.gone, runs, deciding, gaps };
}

/** What `tune` or `accept` made of these runs of one experiment. */
function answerOver(runs: readonly RunResult[]): StatedDecision | undefined {
  const { name, tuning, acceptance } = runs.find((run) => run.tuning ?? run.acceptance) ?? {};
  const answer = tuning ?? acceptance;
  if (!answer) return undefined;
  const { verdict, reasonCode, reason } = answer;
  return { verdict, reasonCode, reason: acceptance && reason ? `${name}: ${reason}` : reason };
}

/** No run shows why such an answer is not a pass, so reports list it beside the runs. */
const isGap = (answer: StatedDecision): answer is Gap =>
  (answer.verdict === 'fail' || answer.verdict === 'inconclusive') && answer.reasonCode !== undefined;
