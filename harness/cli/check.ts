import { check, writeControl, writeDrill } from '../check/check.js';
import { checkupOf } from '../check/checkup.js';
import { ASSUMED_PACE } from '../check/pace.js';
import { prepareToSave, save } from '../check/save.js';
import { selectDrills } from '../check/selection.js';
import { storeCheckup } from '../check/store.js';
import { asExperiment, type Subject } from '../check/subject.js';
import { plain } from '../report/plain-text.js';
import { describeCheckup, describeStep } from '../report/terminal/check.js';
import { describeImport } from '../report/terminal/imported.js';
import { colour, paragraph } from '../report/terminal/style.js';
import type { Job, Run } from '../run/attempt.js';
import { checkRunnable } from '../run/kinds.js';
import { labelSuite } from '../run/suite-label.js';
import { exitCodeOf } from './exit-codes.js';
import type { CommonOptions } from './options.js';
import { print, printJson } from './output.js';
import { runWithProgress } from './running.js';

interface Options extends CommonOptions, Omit<Subject, 'command'> {
  readonly only?: readonly string[];
  readonly save?: string;
}

export async function main(command: string[], options: Options, signal: AbortSignal): Promise<number> {
  const asGiven = asExperiment(writeControl({ ...options, command }));
  // The drill that sends the signal twice must know what the platform's is.
  const signalName = 'worker' in asGiven ? asGiven.supervisor.stop.signal : undefined;
  const subject: Subject = { ...options, command, stopSignal: signalName };
  const { drills, notTried } = selectDrills(subject, options.only);
  const planned = [writeControl(subject), ...drills.map((drill) => writeDrill(drill, subject, ASSUMED_PACE))];
  for (const written of planned) checkRunnable('real', asExperiment(written));
  if (options.save !== undefined)
    prepareToSave(
      options.save,
      planned.map(({ name }) => name),
    );

  const say = (text: string): unknown => options.json || print(text);
  const suite = labelSuite({ command: 'check', subject: command.join(' ') });
  const played: Run[] = [];
  const run = async (job: Job): Promise<Run | undefined> => {
    const [result] = await runWithProgress([job], { ...options, suite }, signal, (each) => void played.push(each));
    return result && played.at(-1);
  };
  say(`\n${colour.bold(plain(command.join(' ')))} ${colour.dim('(real)')}\n`);
  if (asGiven.imported) say(`${describeImport(asGiven.imported)}\n`);
  const steps = await check(subject, drills, { run, stepped: (step) => say(describeStep(step)) });
  const checkup = checkupOf(steps, notTried);

  storeCheckup(checkup, steps, played, suite, signal.aborted);
  if (options.json) printJson(checkup);
  say(`\n${describeCheckup(checkup, steps)}\n`);
  if (options.save !== undefined) {
    for (const { written } of steps) save(options.save, written);
    say(`${paragraph(`The drills are saved. To run them again: exitdrill run ${plain(options.save)}`)}\n`);
  }
  return exitCodeOf(checkup.runs);
}
