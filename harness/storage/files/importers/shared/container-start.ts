/** What a container's ENTRYPOINT, CMD and init mean for the command that is drilled, and for its stop signal. */

import type { Variables } from '../../../../core/config/secrets/find.js';
import type { ImportedValue, ImportLog } from './import-log.js';
import { followCommand, type Init, tini, type VariableLookup } from './start-command.js';
import { signalName } from './values.js';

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
  /** What SHELL names. */
  readonly shell?: readonly string[];
  /** The image's ENV. */
  readonly env?: Variables;
  /** What the platform sets over `env`. Only an init asks, since that may open env files. */
  readonly variable?: VariableLookup;
  /** The key that puts Docker's own init, which is tini, before the entrypoint. */
  readonly engineInit?: ImportedValue;
}

/** These stand for a value of `worker.command`, which a file never replaces. */
const AS_GIVEN = 'as given';
export const UNDER_SHELL = 'under sh -c';

/** An init, and the setting that starts it. */
type InitOf = Init & { readonly setting: ImportedValue };

export function readContainerStart(start: ContainerStart, log: ImportLog): void {
  const { engineInit, stopSignal, base } = start;
  const { runsImage } = log.request;
  const variable: VariableLookup = (name) => (runsImage ? undefined : (start.variable?.(name) ?? start.env?.[name]));
  const inits: InitOf[] = [
    ...(engineInit ? [{ ...tini([], variable), setting: engineInit }] : []),
    ...(runsImage ? [] : readCommand(start, variable, log)),
  ];
  if (inits[0]) log.set(inits[0].setting, 'worker.pid1', false, 'an init is PID 1');
  // Each init starts a process group of its own, so only the last one's reaches the server's children.
  const last = inits.at(-1);
  if (last?.signalsGroup) log.set(last.setting, 'stop.target', 'group', 'the init signals the whole process group');

  log.takeStopSignal(inits.reduce(rewritten, stopSignal));
  if (!stopSignal && base !== undefined && base !== 'scratch' && !runsImage)
    log.ignore(`image ${base}`, 'its own STOPSIGNAL may differ from SIGTERM; --image or worker.image reads it');
}

/** The container's command, and the settings that it is made of. */
export function commandOf({ entrypoint, cmd, shell = ['sh', '-c'] }: ContainerStart): {
  readonly argv: readonly string[];
  readonly settings: readonly StartSetting[];
} {
  // An entrypoint of [""] only clears the image's. One in the shell form gets no arguments.
  const settings = [
    entrypoint?.argv?.join('') === '' ? undefined : entrypoint,
    entrypoint && !entrypoint.argv ? undefined : cmd,
  ].filter((each) => each !== undefined);
  return { argv: settings.flatMap((setting) => setting.argv ?? [...shell, setting.text]), settings };
}

function readCommand(start: ContainerStart, variable: VariableLookup, log: ImportLog): InitOf[] {
  const { argv, settings } = commandOf(start);
  const [first, last] = [settings[0], settings.at(-1)];
  if (!first || !last) return [];

  const { inits, ending } = followCommand(argv, start.base, variable);
  if (ending.is === 'script') {
    const { name, text } = settings.find((setting) => setting.text.includes(ending.program)) ?? last;
    log.ignore(`${name} ${text}`, 'a script, which may not pass signals on; --image runs it');
  } else if (ending.is === 'shell') {
    log.set(last, 'worker.command', UNDER_SHELL, "Debian's sh stays as the parent; --image shows whether yours does");
  } else log.set(last, 'worker.command', AS_GIVEN, ending.whyNoShell ?? 'the exec form');
  return inits.map((init) => ({ ...init, setting: first }));
}

/** The signal that an init passes on. Undefined stands for SIGTERM, as the platform's default. */
function rewritten(signal: ImportedValue | undefined, { rewrites, setting }: InitOf): ImportedValue | undefined {
  const received = signalName(signal?.text ?? 'SIGTERM');
  const [, passedOn] =
    rewrites.map((pair) => pair.split(':')).findLast(([from = '']) => signalName(from) === received) ?? [];
  if (passedOn === undefined) return signal;
  // 0 drops the signal. SIGCONT is the one that can be sent and does nothing to a running process.
  return { ...setting, name: `${setting.name} --rewrite`, text: passedOn === '0' ? 'SIGCONT' : passedOn };
}
