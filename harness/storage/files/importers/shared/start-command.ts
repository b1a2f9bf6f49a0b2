/** Follows a container's command through the programs that stand before the server: inits, wrappers and shells. */

import { basename } from 'node:path';
import { parseArgs } from 'node:util';

/** Gives the value of one of the container's variables. */
export type VariableLookup = (name: string) => string | undefined;

export interface Init {
  /** It passes a signal to its child's whole process group. */
  readonly signalsGroup: boolean;
  /** dumb-init's pairs of signal numbers, such as "15:3". */
  readonly rewrites: readonly string[];
}

/** What is left running as the parent of the server, or as the server. */
export type Ending =
  | { readonly is: 'server'; readonly whyNoShell?: string }
  | { readonly is: 'shell' }
  | { readonly is: 'script'; readonly program: string };

export interface StartCommand {
  readonly inits: readonly Init[];
  readonly ending: Ending;
}

/** A program that runs the rest of its arguments. */
interface Wrapper {
  readonly name: RegExp;
  /** The options that take a value, as letters and long names. */
  readonly valued?: string;
  /** Arguments of its own after the options, such as a user. */
  readonly operands?: number;
  /** Absent for a program that replaces itself with the command. */
  readonly init?: (options: readonly Option[], variable: VariableLookup) => Init;
}

type Option = { readonly name: string; readonly value?: string };

const has = (options: readonly Option[], ...names: string[]): boolean =>
  options.some(({ name }) => names.includes(name));

export const tini = (options: readonly Option[], variable: VariableLookup): Init => ({
  signalsGroup: has(options, 'g') || variable('TINI_KILL_PROCESS_GROUP') !== undefined,
  rewrites: [],
});

const WRAPPERS: readonly Wrapper[] = [
  { name: /^(tini(-[\w-]+)?|docker-init)$/, valued: 'e p', init: tini },
  {
    name: /^dumb-init(_[\w.]+)?$/,
    valued: 'r rewrite',
    init: (options, variable) => ({
      signalsGroup: !has(options, 'c', 'single-child') && variable('DUMB_INIT_SETSID') !== '0',
      rewrites: options.flatMap(({ name, value = [] }) => (name === 'r' || name === 'rewrite' ? value : [])),
    }),
  },
  { name: /^catatonit$/, init: (options) => ({ signalsGroup: has(options, 'g'), rewrites: [] }) },
  { name: /^(s6-svscan|init)$/, init: () => ({ signalsGroup: false, rewrites: [] }) },
  { name: /^env$/, valued: 'u C unset chdir' },
  { name: /^(gosu|su-exec|setuidgid|s6-setuidgid|envdir|taskset)$/, operands: 1 },
  { name: /^chroot$/, valued: 'userspec groups', operands: 1 },
  {
    name: /^setpriv$/,
    valued:
      'ruid euid reuid rgid egid regid groups inh-caps ambient-caps bounding-set securebits pdeathsig selinux-label apparmor-profile',
  },
  { name: /^chpst$/, valued: 'u U b e / C n l L m d o p f c r t' },
  { name: /^(nice|ionice)$/, valued: 'n c adjustment class classdata' },
  { name: /^stdbuf$/, valued: 'i o e input output error' },
  { name: /^(nohup|busybox)$/ },
];

const CHANGES_USER = /^(gosu|su-exec|setuidgid|s6-setuidgid|setpriv)$/;
const SHELL = /^(sh|dash|ash|bash)$/;
const ASSIGNMENT = /^(\w+)=(.*)$/s;
/** What a script with these does cannot be told from its last command. */
const COMPOUND = /(^|[;&\n(])\s*(if|case|for|while|until|trap|wait)\b/;
/** Their sh is busybox or bash. */
const BASE_WITH_EXECUTING_SHELL =
  /alpine|busybox|wolfi|chainguard|ubi\d|fedora|centos|amazonlinux|rocky|alma|oraclelinux/;

/** `base` is the image's name, from which its sh is guessed. */
export function followCommand(command: readonly string[], base = '', given?: VariableLookup): StartCommand {
  const inits: Init[] = [];
  const assigned = new Map<string, string | undefined>();
  const variable: VariableLookup = (name) => assigned.get(name) ?? given?.(name);
  let whyNoShell: string | undefined;
  let argv = command;
  const endsWith = (ending: Ending): StartCommand => ({ inits, ending });

  for (;;) {
    const [word = '', ...args] = argv;
    const program = basename(word);
    const [, assignee, value] = ASSIGNMENT.exec(word) ?? [];
    const wrapper = WRAPPERS.find(({ name }) => name.test(program));
    if (assignee !== undefined) {
      assigned.set(assignee, value);
      argv = args;
    } else if (word === 'exec') {
      argv = args;
    } else if (wrapper) {
      const { options, rest } = splitOptions(args, wrapper.valued);
      if (wrapper.init) inits.push(wrapper.init(options, variable));
      argv = rest.slice(wrapper.operands);
    } else if (SHELL.test(program)) {
      const { script, parameters } = scriptOf(args);
      if (script === undefined || COMPOUND.test(script)) return endsWith({ is: 'script', program: word });
      const last = script.split(/&&|;|\n/).findLast((part) => part.trim() !== '') ?? '';
      whyNoShell = whyShellIsReplaced(program, last, base);
      if (!whyNoShell) return endsWith({ is: 'shell' });
      argv = wordsOf(last).flatMap((each) => (each === '$@' ? parameters : each));
    } else {
      // Whatever an unknown program does, a shell that it is given to run stays, or not, as it would alone.
      const shellAt = args.findIndex(
        (each, index) => SHELL.test(basename(each)) && scriptOf(args.slice(index + 1)).script !== undefined,
      );
      if (shellAt >= 0 && followCommand(args.slice(shellAt), base, variable).ending.is === 'shell')
        return endsWith({ is: 'shell' });
      const isScript = /\.sh$|entrypoint/.test(word) || /^(su|sudo|runuser)$/.test(program);
      return endsWith(isScript ? { is: 'script', program: word } : { is: 'server', whyNoShell });
    }
  }
}

/** The command without the inits and the changes of user at its start, which only a container needs. */
export function withoutContainerWrappers(argv: readonly string[]): readonly string[] {
  const program = basename(argv[0] ?? '');
  const wrapper = WRAPPERS.find(({ name, init }) => name.test(program) && (init || CHANGES_USER.test(program)));
  const rest = wrapper ? splitOptions(argv.slice(1), wrapper.valued).rest.slice(wrapper.operands) : [];
  return rest.length > 0 ? withoutContainerWrappers(rest) : argv;
}

/** Splits at spaces outside quotes, and expands nothing. As in Compose, a backslash escapes, except in single quotes. */
export const wordsOf = (line: string): string[] =>
  [...line.matchAll(/(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|\S)+/gs)].map(([word]) =>
    word.replace(
      /"((?:[^"\\]|\\.)*)"|'([^']*)'|\\(.)/gs,
      (_, double?: string, single?: string, escaped = '') => double?.replace(/\\(.)/gs, '$1') ?? single ?? escaped,
    ),
  );

/** The options before the first other argument, and all from that argument on. */
function splitOptions(args: readonly string[], valued = ''): { options: Option[]; rest: readonly string[] } {
  const names = valued.split(' ').filter(Boolean);
  const { tokens } = parseArgs({
    args: [...args],
    options: Object.fromEntries(names.map((name) => [name, { type: 'string' }] as const)),
    strict: false,
    tokens: true,
  });
  const first = tokens.find((token) => token.kind === 'positional' && token.value !== '-')?.index ?? args.length;
  return {
    options: tokens.flatMap((token) => (token.kind === 'option' && token.index < first ? token : [])),
    rest: args.slice(first),
  };
}

/** A shell's -c script, and its "$@". No script for a shell that runs a file. */
function scriptOf(args: readonly string[]): { readonly script?: string; readonly parameters: readonly string[] } {
  const { options, rest } = splitOptions(args, 'o O');
  return { script: has(options, 'c') ? rest[0] : undefined, parameters: rest.slice(2) };
}

function whyShellIsReplaced(shell: string, lastCommand: string, base: string): string | undefined {
  // In a pipeline or in the background, exec replaces only a subshell.
  if (/\||&\s*$/.test(lastCommand)) return undefined;
  if (wordsOf(lastCommand).find((word) => !ASSIGNMENT.test(word)) === 'exec')
    return 'the shell replaces itself, with exec';
  const replacesItself = /^b?ash$/.test(shell) || BASE_WITH_EXECUTING_SHELL.test(base);
  return replacesItself && !/[|&<>]/.test(lastCommand)
    ? 'bash and busybox replace themselves with their last command'
    : undefined;
}
