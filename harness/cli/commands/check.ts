import { check, controlSettings } from '../../check/check.js';
import { drillSettings } from '../../check/run-drill.js';
import { prepareToSave, save } from '../../check/save.js';
import { ignoredCodes, selectDrills } from '../../check/selection.js';
import { ASSUMED_TIMINGS } from '../../check/server-timings.js';
import { storeCheck } from '../../check/store.js';
import { summariseCheck } from '../../check/summary.js';
import { asExperiment, type CheckTarget } from '../../check/target.js';
import { describeCheck } from '../../report/terminal/check.js';
import { describeDrill } from '../../report/terminal/drill-row.js';
import { describeImport } from '../../report/terminal/imported.js';
import { colour, paragraph } from '../../report/terminal/style.js';
import type { Run, RunRequest } from '../../run/attempt.js';
import { suiteInfo } from '../../run/suite-info.js';
import { checkRunnable } from '../../run/worlds.js';
import { sanitise } from '../../timeline/sanitise.js';
import { exitCodeOf } from '../exit-codes.js';
import type { CommonOptions } from '../options.js';
import { print, printJson } from '../output.js';
import { runWithProgress } from '../run-with-progress.js';

interface Options extends CommonOptions, Omit<CheckTarget, 'command'> {
  readonly only?: readonly string[];
  readonly save?: string;
}

export async function main(command: string[], options: Options, signal: AbortSignal): Promise<number> {
  const ignore = ignoredCodes(options.ignore);
  const asGiven = asExperiment(controlSettings({ ...options, command }));
  // The drill that sends the signal twice must know what the platform's is.
  const signalName = 'worker' in asGiven.plan ? asGiven.plan.supervisor.stop.signal : undefined;
  const target: CheckTarget = { ...options, command, ignore, stopSignal: signalName };
  const { drills, notTried } = selectDrills(target, options.only);
  const planned = [controlSettings(target), ...drills.map((drill) => drillSettings(drill, target, ASSUMED_TIMINGS))];
  for (const written of planned) checkRunnable('real', asExperiment(written));
  if (options.save !== undefined)
    prepareToSave(
      options.save,
      planned.map(({ name }) => name),
    );

  const say = (text: string): unknown => options.json || print(text);
  const suite = suiteInfo({ command: 'check', subject: command.join(' ') });
  const allRuns: Run[] = [];
  const run = async (job: RunRequest): Promise<Run | undefined> => {
    const [result] = await runWithProgress([job], { ...options, suite }, signal, (each) => void allRuns.push(each));
    return result && allRuns.at(-1);
  };
  say(`\n${colour.bold(sanitise(command.join(' ')))} ${colour.dim('(real)')}\n`);
  if (asGiven.imported) say(`${describeImport(asGiven.imported)}\n`);
  const results = await check(target, drills, { run, finished: (drill) => say(describeDrill(drill, ignore)) });
  const summary = summariseCheck(results, notTried, ignore);

  storeCheck(summary, results, allRuns, suite, signal.aborted);
  if (options.json) printJson(summary);
  say(`\n${describeCheck(summary, results)}\n`);
  if (options.save !== undefined) {
    for (const { written } of results) save(options.save, written);
    say(`${paragraph(`The drills are saved. To run them again: exitdrill run ${sanitise(options.save)}`)}\n`);
  }
  return exitCodeOf(summary.runs);
}
