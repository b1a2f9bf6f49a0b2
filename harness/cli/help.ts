import type { Command } from 'commander';

const GROUPS = {
  start: 'Get started:',
  run: 'Run experiments:',
  search: 'Search for settings and faults:',
  read: 'Read the results:',
  teach: 'Teach:',
} as const;

/** In the order of `--help`. */
export const COMMAND_HELP: Readonly<Record<string, { readonly group: keyof typeof GROUPS; readonly example: string }>> =
  {
    check: { group: 'start', example: 'exitdrill check -- npm start' },
    init: { group: 'start', example: 'exitdrill init deploy' },
    list: { group: 'start', example: 'exitdrill list' },
    run: { group: 'run', example: 'exitdrill run graceful-50ms' },
    accept: { group: 'run', example: 'exitdrill accept deploy --repeat 5' },
    validate: { group: 'run', example: 'exitdrill validate deploy' },
    sweep: { group: 'search', example: 'exitdrill sweep deploy --vary supervisor.stop.grace=50ms,500ms' },
    tune: { group: 'search', example: 'exitdrill tune deploy --vary supervisor.stop.grace=50ms..1s --goal dropped=0' },
    hunt: { group: 'search', example: 'exitdrill hunt deploy --goal dropped=0 --save found.yaml' },
    report: { group: 'read', example: 'exitdrill report deploy' },
    diff: { group: 'read', example: 'exitdrill diff graceful-50ms graceful-500ms' },
    explain: { group: 'read', example: 'exitdrill explain in-flight-lost' },
    prune: { group: 'read', example: 'exitdrill prune --keep 30' },
    lessons: { group: 'teach', example: 'exitdrill lessons lesson.md --check' },
    playground: { group: 'teach', example: 'exitdrill playground graceful-50ms --out grace.html' },
  };

/** Groups the commands by task, and gives each its example. */
export function withHelp(program: Command): Command {
  const order = Object.keys(COMMAND_HELP);
  for (const command of program.commands) {
    const { group = 'start', example } = COMMAND_HELP[command.name()] ?? {};
    command.helpGroup(GROUPS[group]).addHelpText('after', `\nExample:\n  $ ${example}`);
  }
  (program.commands as Command[]).sort((a, b) => order.indexOf(a.name()) - order.indexOf(b.name()));
  return program
    .commandsGroup('Help:')
    .helpCommand('help [command]', 'list the options of a command')
    .configureHelp({
      subcommandTerm: (command) => command.name(),
      subcommandDescription: (command) =>
        `${command.description()}\n$ ${COMMAND_HELP[command.name()]?.example ?? 'exitdrill help run'}`,
    });
}
