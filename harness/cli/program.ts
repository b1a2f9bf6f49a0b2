/** The command line's grammar. Each command's code is loaded only when it is run, so `--help` stays quick. */

import { readFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { CATCHABLE_SIGNALS } from '../core/primitives/signals.js';
import { checkResultsFolder } from '../storage/store/results-folder.js';
import { packageFile } from '../worlds/os/package-files.js';
import { addCheckOptions } from './check-options.js';
import { withHelp } from './help.js';
import * as option from './options.js';
import { withoutSecrets } from './without-secrets.js';

/** The subfolders of --results that a command must be able to write. `makeRunDir` checks for new runs. */
const WRITTEN_BY: Readonly<Record<string, readonly ('runs' | 'baselines')[]>> = {
  accept: ['baselines'],
  prune: ['runs'],
};

/** The commands that show results of runs. */
const JUDGING: readonly string[] = ['run', 'check', 'accept', 'report', 'diff', 'sweep', 'tune', 'hunt'];

export function buildProgram(signal: AbortSignal): Command {
  const { version, description } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));
  const program = new Command('exitdrill')
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(withoutSecrets(text)) });

  /** A command's module exports `main`, which takes its argument, its options and the signal, and gives the exit code. */
  type Module<Argument, Options> = {
    main(argument: Argument, options: Options, signal: AbortSignal): number | Promise<number>;
  };
  const command = <Argument, Options>(
    usage: string,
    summary: string,
    load: () => Promise<Module<Argument, Options>>,
  ): Command =>
    program
      .command(usage)
      .description(summary)
      .action(async function (this: Command) {
        (await import('./stand-in-notice.js')).noticeShippedStandIns();
        const { results } = this.opts<{ results?: string }>();
        if (results !== undefined) checkResultsFolder(results, WRITTEN_BY[this.name()]);
        const { main } = await load();
        // Setting a flag turns off the code cache of Node's own modules, so that comes last.
        if (results !== undefined) (await import('./v8-flags.js')).tuneV8(this.opts());
        process.exitCode = await main(this.processedArgs[0], this.opts() as Options, signal);
      });

  const run = command(
    'run [experiments...]',
    'run experiments, given by name, file or folder, and judge them',
    () => import('./commands/run.js'),
  )
    .addOption(option.sim())
    .addOption(option.set())
    .addOption(option.profile())
    .addOption(option.repeat('run each experiment this many times'))
    .addOption(option.parallel())
    .option('--require-baseline', 'fail where a baseline is missing or stale')
    .addOption(option.strict())
    .addOption(option.allowInconclusive())
    .addOption(option.shard())
    .addOption(option.runner())
    .addOption(option.results())
    .addOption(option.json());

  const check = command(
    'check [command...]',
    'drill a server, a queue worker or a batch command, and name what is wrong with it',
    () => import('./commands/check.js'),
  );
  addCheckOptions(check);

  command(
    'accept [experiments...]',
    'run experiments, and record their metrics as baselines',
    () => import('./commands/accept.js'),
  )
    .addOption(option.sim())
    .addOption(option.repeat('take ranges from this many runs'))
    .addOption(option.runner())
    .addOption(option.results())
    .addOption(option.json());

  const report = command(
    'report [runs...]',
    'judge stored runs again, and draw them in one HTML file',
    () => import('./commands/report.js'),
  )
    .option('-o, --out <file>', 'where to write it (default: report.html in the results folder)')
    .option('--pipeline <id>', 'the pipeline to judge (default: the current one, or else the newest)')
    .addOption(option.worlds())
    .addOption(option.strict())
    .addOption(option.allowInconclusive())
    .addOption(option.results())
    .addOption(option.json());

  for (const each of [run, check, report]) for (const format of option.formats()) each.addOption(format);

  command('diff <runs...>', 'compare two stored runs', () => import('./commands/diff.js'))
    .usage('[options] <a> <b>')
    .addOption(option.results())
    .addOption(option.json());

  command('prune', 'delete old stored runs', () => import('./commands/prune.js'))
    .requiredOption('--keep <n>', 'how many to keep of each experiment in each world', option.wholeNumber(1_000_000))
    .addOption(option.results())
    .addOption(option.json());

  command(
    'sweep <experiment>',
    'run an experiment over values of its settings, and print a table',
    () => import('./commands/sweep.js'),
  )
    .requiredOption('--vary <key.path=a,b,c>', 'the values to try; several --vary make a grid', option.repeatable)
    .addOption(option.sim())
    .addOption(option.set())
    .addOption(option.profile())
    .addOption(option.repeat('run each point this many times'))
    .addOption(option.parallel())
    .addOption(option.results())
    .addOption(option.json());

  command(
    'tune <experiment>',
    'find the smallest value of a setting that meets a goal',
    () => import('./commands/tune.js'),
  )
    .requiredOption('--vary <key.path=low..high>', 'the range to search')
    .requiredOption('--goal <metric=value>', 'also <= and >=; may be repeated', option.repeatable)
    .addOption(option.sim())
    .addOption(option.set())
    .addOption(option.profile())
    .addOption(option.repeat('real runs in a row that must meet the goal (default: 5)'))
    .addOption(option.results())
    .addOption(option.json());

  command(
    'hunt <experiment>',
    'search for faults that break a goal, and reduce them to the fewest',
    () => import('./commands/hunt.js'),
  )
    .option(
      '--goal <metric=value>',
      "also <= and >=; may be repeated (default: the experiment's expect)",
      option.repeatable,
    )
    .option(
      '--faults <kinds>',
      'such as kill,db:replace (default: those under which a correct service meets the goal)',
      option.repeatable,
    )
    .option('--steps', 'try every exchange with a service and every change to a file, and no search by timing')
    .option('--budget <duration>', 'for the whole hunt', '60s')
    .option('--seed <n>', 'chooses the schedules', option.wholeNumber(2 ** 32, 0), 1)
    .option('--save <file>', 'write a counterexample there, as an experiment')
    .addOption(option.shard('try only the i-th of n parts of the schedules'))
    .addOption(option.sim())
    .addOption(option.set())
    .addOption(option.profile())
    .addOption(option.results())
    .addOption(option.json());

  command(
    'lessons <files...>',
    'regenerate the numbers, tables and pictures in Markdown files',
    () => import('./commands/lessons.js'),
  )
    .option('--check', 'change nothing: print a diff, and exit with 1, if a file is stale')
    .addOption(
      new Option(
        '--accept',
        'take new figures: rewrite a missed expect, and measure a stale real baseline again',
      ).conflicts('check'),
    )
    .addOption(option.locale('the language of a file that states none (default: en)'))
    .addOption(option.results());

  command(
    'playground <experiments...>',
    'write one offline HTML file in which sliders drive the simulator',
    () => import('./commands/playground.js'),
  )
    .option('--vary <[name:]key.path=low..high>', 'a slider, or a choice of a,b,c; may be repeated', option.repeatable)
    .option('--predict [metric]', 'ask for a prediction before showing each result')
    .addOption(option.locale('the language that the page opens in').default('en'))
    .option('-o, --out <file>', 'where to write it', 'playground.html')
    .addOption(option.set())
    .addOption(option.profile());

  command(
    'list [experiments...]',
    'list your experiments, and those that exitdrill ships',
    () => import('./commands/list.js'),
  ).addOption(option.json());

  command(
    'validate [experiments...]',
    'check experiment files without running them',
    () => import('./commands/validate.js'),
  )
    .addOption(option.set())
    .addOption(option.profile())
    .addOption(option.json());

  command('init [name]', 'write a first experiment under ./experiments', () => import('./commands/init.js'))
    .option('--from <file>', 'take the app and the services that it needs from a Compose file')
    .option('--service <name>', 'which service of that file is the app');

  command('explain [code]', 'explain a finding, or list them all', () => import('./commands/explain.js'))
    .option('--for <platform>', 'print its fix for one platform, such as node or go, with the code to paste')
    .addOption(
      new Option('--signal <name>', 'the stop signal that the fix is for')
        .choices(CATCHABLE_SIGNALS)
        .default('SIGTERM'),
    );

  for (const each of program.commands) if (JUDGING.includes(each.name())) each.addOption(option.verbose());

  return withHelp(program);
}
