/** What a container's ENTRYPOINT and CMD mean for the command that is drilled. */

import type { ImportedValue, ImportLog } from './import-log.js';

/** ENTRYPOINT or CMD, or a platform's key that replaces one. */
export interface StartSetting extends ImportedValue {
  /** Absent for the shell form. */
  readonly argv?: readonly string[];
}

export interface ContainerStart {
  readonly entrypoint?: StartSetting;
  readonly cmd?: StartSetting;
  readonly stopSignal?: ImportedValue;
  /** The image that the last stage builds on, or that is run as it is. */
  readonly base?: string;
  /** The program that SHELL names. */
  readonly shell?: string;
}

/** These stand for a value of `worker.command`, which a file never replaces. */
const AS_GIVEN = 'as given';
export const UNDER_SHELL = 'under sh -c';

const INIT = /(^|\/)(tini(-static)?|dumb-init|catatonit|docker-init|s6-svscan|init)$/;
const SHELL = /(^|\/)(sh|dash|ash|bash)$/;
/** What a script with these does cannot be told from its last command. */
const COMPOUND = /(^|[;&\n(])\s*(if|case|for|while|until|trap|wait)\b/;
/** Their sh is busybox or bash. */
const BASE_WITH_EXECUTING_SHELL =
  /alpine|busybox|wolfi|chainguard|ubi\d|fedora|centos|amazonlinux|rocky|alma|oraclelinux/;

export function readContainerStart(start: ContainerStart, log: ImportLog): void {
  const { entrypoint, cmd, shell = 'sh' } = start;
  // A shell-form ENTRYPOINT gets no arguments.
  const settings = [entrypoint, entrypoint && !entrypoint.argv ? undefined : cmd].filter((each) => each !== undefined);
  const [first, last] = [settings[0], settings.at(-1)];
  if (!first || !last || log.request.runsImage) return;

  let argv = settings.flatMap((setting) => setting.argv ?? [shell, '-c', setting.text]);
  if (INIT.test(argv[0] ?? '')) {
    log.set(first, 'worker.pid1', false, 'an init is PID 1');
    log.notImitated([argv.find((word) => word.startsWith('--rewrite'))]);
    argv = argv.slice(argv.findIndex((word, index) => index > 0 && !/^(-|\d+:\d+$)/.test(word)));
  }
  const [program = '', option = '', script] = argv;
  if (SHELL.test(program) && /^-\w*c$/.test(option) && script !== undefined && !COMPOUND.test(script)) {
    const whyGone = whyShellIsReplaced(program, script, start.base);
    const remark = whyGone ?? "Debian's sh stays as the parent; --image shows whether yours does";
    log.set(last, 'worker.command', whyGone ? AS_GIVEN : UNDER_SHELL, remark);
  } else if (SHELL.test(program) || /\.sh$|entrypoint/.test(program)) {
    log.ignore(`${first.name} ${first.text}`, 'a script, which may not pass signals on; --image runs it');
  } else log.set(last, 'worker.command', AS_GIVEN, 'the exec form');
}

function whyShellIsReplaced(shell: string, script: string, base = ''): string | undefined {
  const last = script.split(/&&|;|\n/).findLast((part) => part.trim() !== '') ?? '';
  // In a pipeline or in the background, exec replaces only a subshell.
  if (/\||&\s*$/.test(last)) return undefined;
  if (/^\s*(\w+=("[^"]*"|'[^']*'|\S*)\s+)*exec\s/.test(last)) return 'the shell replaces itself, with exec';
  const replacesItself = /(^|\/)b?ash$/.test(shell) || BASE_WITH_EXECUTING_SHELL.test(base);
  return replacesItself && !/[|&<>]/.test(last)
    ? 'bash and busybox replace themselves with their last command'
    : undefined;
}

/** For a container whose file names no stop signal. */
export function noteUnknownSignal(image: string | undefined, log: ImportLog): void {
  if (image !== undefined && image !== 'scratch' && !log.request.runsImage)
    log.ignore(`image ${image}`, 'its own STOPSIGNAL may differ from SIGTERM; --image or worker.image reads it');
}
