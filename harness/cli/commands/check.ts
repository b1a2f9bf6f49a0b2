import { planCheck } from '../../commands/check/plan.js';
import { type CheckObserver, runCheck } from '../../commands/check/run-check.js';
import { mapDefined } from '../../core/primitives/amounts.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { gap, INTERRUPTED } from '../../judge/gap.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { describeCheck } from '../../output/terminal/check.js';
import { describeImport } from '../../output/terminal/imported.js';
import { Progress } from '../../output/terminal/progress.js';
import { colour, paragraph } from '../../output/terminal/style.js';
import { summariseSuite } from '../../output/text/suite-summary.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { findExperimentFile } from '../../storage/files/catalog.js';
import { readExperimentFile } from '../../storage/files/read-experiment.js';
import { givenOptions } from '../check-options.js';
import { exitCodeOf } from '../exit-codes.js';
import type { CommonOptions } from '../options.js';
import { print, printJson } from '../output.js';
import { checkWritable } from '../output-files.js';
import { printNoise } from '../print-noise.js';
import { filesWanted, type PublishOptions, publish } from '../publish.js';

interface Options extends CommonOptions, PublishOptions {
  readonly batch?: boolean;
  readonly experiment?: string;
  readonly image?: string;
}

export async function main(command: string[], options: Options, signal: AbortSignal): Promise<number> {
  checkWritable(filesWanted(options));
  let runs: readonly RunResult[] | undefined;
  try {
    return await drill(command, options, signal, (stored) => {
      runs = stored;
    });
  } finally {
    // After bad input too, or the files of an earlier check would be read as this one's.
    const gaps = signal.aborted ? [INTERRUPTED] : runs ? [] : [gap('the check stopped at an error', 'nothing-ran')];
    const { pipeline, commit } = runs?.[0]?.suite ?? {};
    if (runs || filesWanted(options).length > 0)
      await publish(summariseSuite(runs ?? [], { gaps, origin: { pipeline, commit } }), options);
  }
}

async function drill(
  command: string[],
  options: Options,
  signal: AbortSignal,
  onStored: (runs: readonly RunResult[]) => void,
): Promise<number> {
  const namesServer = command.length > 0 || options.image !== undefined;
  if (!namesServer && options.experiment === undefined)
    throw new BadInputError(
      options.batch
        ? "check --batch needs the command to run, as in: exitdrill check --batch -- ./import.sh '{dir}'. Or give --experiment FILE."
        : 'check needs the command that starts the server, as in: exitdrill check -- node server.js. Or give --image IMAGE, or --experiment FILE.',
    );
  if (namesServer && options.experiment !== undefined)
    throw new BadInputError({
      place: { source: '--experiment' },
      message: `cannot stand beside ${options.image ? '--image' : 'a command'}, since the file names the worker. Keep one of the two.`,
    });
  const experiment = mapDefined(options.experiment, (name) => readExperimentFile(findExperimentFile(name)));
  const plan = planCheck({ ...givenOptions({ ...options }), command, experiment });
  const progress = new Progress(process.stderr);
  const say = (text: string): void => {
    progress.clear();
    if (!options.json) print(text);
  };
  let drillsDone = 0;
  const observer: CheckObserver = {
    started: ({ name }) => progress.follow(`${drillsDone + 1} of ${plan.drills.length}  ${name}`),
    drilled: () => drillsDone++,
    summarised: (summary, results, stored) => {
      onStored(stored);
      say(`${describeCheck(summary, results, options.verbose ? undefined : plan.lackingOptions)}\n`);
      if (options.json) printJson(summary);
    },
  };
  try {
    say(`\n${colour.bold(sanitise(plan.label))} ${colour.dim('(real)')}\n`);
    if (plan.imported) say(`${describeImport(plan.imported)}\n`);
    const { runs } = await runCheck(plan, { resultsDir: options.results, signal, observer });
    if (plan.saveDir !== undefined)
      say(`${paragraph(`The drills are saved. To run them again: exitdrill run ${sanitise(plan.saveDir)}`)}\n`);
    printNoise(runs, options);
    return exitCodeOf(runs);
  } finally {
    progress.close();
  }
}
