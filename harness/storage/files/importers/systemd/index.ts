import { basename } from 'node:path';
import { range } from 'd3-array';
import { PROFILES } from '../../../../engine/supervisor/profile.js';
import { displayPath, readTextFile } from '../../text-file.js';
import { type ImportCandidate, type ImportedValue, type ImportLog, resolved } from '../shared/import-log.js';
import { type Dialect, IniKeys, readIni } from '../shared/ini.js';
import {
  asDuration,
  asSize,
  LONGEST_MS,
  parseBoolean,
  parseQuantity,
  powers,
  signalName,
  wholeNumber,
} from '../shared/values.js';
import { dropInsOf } from './drop-ins.js';

const DIALECT: Dialect = { assignment: /^([^=]+?)\s*=\s*(.*)$/, continuation: 'backslash', lenient: true };

const TIME_UNITS = Object.fromEntries(
  Object.entries({
    'us usec µs μs': 1e-3,
    'ms msec': 1,
    ' s sec second seconds': 1000,
    'm min minute minutes': 60_000,
    'h hr hour hours': 3_600_000,
    'd day days': 86_400_000,
    'w week weeks': 604_800_000,
    'M month months': 2_629_800_000,
    'y year years': 31_557_600_000,
  }).flatMap(([names, ms]) => names.split(' ').map((name) => [name, ms])),
);
const SIZE_UNITS = { '': 1, B: 1, ...powers(1024, ['K', 'M', 'G', 'T', 'P', 'E']) };
const WHEN: Readonly<Record<string, string>> = {
  no: 'never',
  always: 'always',
  'on-success': 'success',
  'on-failure': 'failure',
  'on-abnormal': 'signal',
  'on-abort': 'signal',
  'on-watchdog': 'never',
};
const KILL_MODES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  'control-group': { 'stop.target': 'tree' },
  mixed: { 'stop.target': 'main' },
  process: { 'stop.target': 'main', 'stop.kill': 'main', survivors: 'leave' },
  none: { 'stop.signal': 'SIGCONT', 'stop.kill': 'none', survivors: 'leave' },
};
const OF_SERVICE = /^(Restart|Timeout|Kill|Memory)/;
const MOST_STEPS = 100;

/** Those of LSB, from 0, and those of sysexits.h, from 64. */
const STATUS_NAMES = [
  [0, 'SUCCESS FAILURE INVALIDARGUMENT NOTIMPLEMENTED NOPERMISSION NOTINSTALLED NOTCONFIGURED NOTRUNNING'],
  [
    64,
    'USAGE DATAERR NOINPUT NOUSER NOHOST UNAVAILABLE SOFTWARE OSERR OSFILE CANTCREAT IOERR TEMPFAIL PROTOCOL NOPERM CONFIG',
  ],
] as const;
const STATUSES = new Map(
  STATUS_NAMES.flatMap(([first, names]) => names.split(' ').map((name, index) => [name, first + index])),
);
/** For these an empty value restores the default. For any other single value it is invalid. */
const RESETTABLE = ['KillMode', 'MemoryMax', 'MemoryLimit'];
const NOT_IMITATED =
  `Type WatchdogSec WatchdogSignal MemoryHigh MemorySwapMax OOMPolicy FinalKillSignal RestartKillSignal SendSIGHUP
  RuntimeMaxSec TimeoutStartSec TimeoutAbortSec TimeoutStopFailureMode RemainAfterExit ExitType RestartMode ExecStopPost
  ExecStartPre ExecStartPost ExecCondition Sockets FileDescriptorStoreMax StartLimitAction`.split(/\s+/);

/** A time past the longest run is as good as for ever. */
function timeMs(text: string): number | undefined {
  const ms = text === 'infinity' ? Infinity : parseQuantity(text, TIME_UNITS);
  return ms !== undefined && ms > LONGEST_MS ? Infinity : ms;
}

/** systemd knows a signal's name only in capitals. */
const strictSignal = (text: string): string | undefined => (text === text.toUpperCase() ? signalName(text) : undefined);

function statusOf(word: string): number | string | undefined {
  const code = wholeNumber(word) ?? STATUSES.get(word);
  return code === undefined ? strictSignal(word) : code <= 255 ? code : undefined;
}

export function systemdServices(file: string): ImportCandidate[] {
  const settings = [file, ...dropInsOf(file)].flatMap((path) =>
    readIni(readTextFile(path), displayPath(path), DIALECT),
  );
  if (!settings.some(({ section }) => section === 'Service')) return [];
  const belongs = ({ section, name }: (typeof settings)[number]): boolean =>
    section === 'Service' ? name !== 'StartLimitIntervalSec' : section === 'Unit' && name.startsWith('StartLimit');
  return [
    {
      names: [basename(file), basename(file, '.service')],
      read(log) {
        const unit = new Unit(new IniKeys(settings.filter(belongs)), log);
        readRestart(unit);
        readStop(unit);
        for (const { section, name } of settings.filter((setting) => !belongs(setting))) {
          if (section === 'Service') log.ignore(name, 'systemd reads it only in [Unit]');
          else if (OF_SERVICE.test(name)) log.ignore(name, 'systemd reads it only in [Service]');
        }
        log.notImitated(NOT_IMITATED.map((name) => unit.keys.get(name)?.name));
        const ofUnit = settings.filter((setting) => setting.section === 'Unit' && !belongs(setting));
        log.notRead([
          ...new IniKeys(ofUnit).unreadKeys.filter((name) => !OF_SERVICE.test(name)),
          ...unit.keys.unreadKeys,
        ]);
      },
    },
  ];
}

class Unit {
  readonly keys: IniKeys;
  readonly log: ImportLog;

  constructor(keys: IniKeys, log: ImportLog) {
    this.keys = keys;
    this.log = log;
  }

  /** The last valid assignment. Like systemd, skips an invalid value, and logs it as ignored. */
  read<Value>(reader: (text: string) => Value | undefined, ...names: string[]): [ImportedValue, Value] | undefined {
    for (const setting of this.keys.each(...names).reverse()) {
      if (setting.text === '' && RESETTABLE.includes(setting.name)) return undefined;
      const value = reader(resolved(setting).text);
      if (value !== undefined) return [setting, value];
      this.log.ignore(`${setting.name}=${setting.text}`, 'not valid, so systemd skips it');
    }
    return undefined;
  }
}

function readRestart(unit: Unit): void {
  const { keys, log } = unit;
  const when = unit.read((text) => WHEN[text], 'Restart');
  if (when) log.set(when[0], 'restart.when', when[1]);

  const [delay, longest] = [unit.read(timeMs, 'RestartSec'), unit.read(timeMs, 'RestartMaxDelaySec')];
  const steps = unit.read(wholeNumber, 'RestartSteps');
  const [baseMs = 100, maxDelayMs = Infinity, count = 0] = [delay?.[1], longest?.[1], steps?.[1]];
  if (steps && count > 0 && baseMs > 0 && baseMs < maxDelayMs && maxDelayMs < Infinity) {
    const delayAt = (step: number): string => asDuration(baseMs * (maxDelayMs / baseMs) ** (step / count));
    log.set(steps[0], 'restart.delay', range(Math.min(count, MOST_STEPS) + 1).map(delayAt));
  } else {
    if (delay && baseMs === Infinity) log.set(delay[0], 'restart.when', 'never', 'the restart never comes');
    else if (delay) log.set(delay[0], 'restart.delay', asDuration(baseMs));
    log.ignore((steps ?? longest)?.[0].name, 'a backoff needs RestartSteps, and a RestartMaxDelaySec above RestartSec');
  }

  const burst = unit.read(wholeNumber, 'StartLimitBurst');
  const window = unit.read(timeMs, 'StartLimitIntervalSec', 'StartLimitInterval');
  const [off] = [burst, window].find((each) => each?.[1] === 0) ?? [];
  if (off) for (const key of ['restart.limit', 'restart.window']) log.set(off, key, null);
  if (!off && burst) log.set(burst[0], 'restart.limit', burst[1]);
  if (!off && window) log.set(window[0], 'restart.window', window[1] === Infinity ? null : asDuration(window[1]));

  for (const [name, key] of Object.entries({
    SuccessExitStatus: 'cleanExits',
    RestartPreventExitStatus: 'neverOn',
    RestartForceExitStatus: 'alwaysOn',
  })) {
    const lists = keys.all(name).map(resolved);
    const words = lists.flatMap(({ text }) => text.split(/\s+/));
    const own = key === 'cleanExits' ? (PROFILES.systemd.restart.cleanExits as unknown[]) : [];
    const statuses = [...own, ...words.flatMap((word) => statusOf(word) ?? [])];
    if (lists[0]) log.set({ ...lists[0], text: words.join(' ') }, `restart.${key}`, statuses);
    for (const word of words.filter((each) => statusOf(each) === undefined))
      log.ignore(`${name}=${word}`, 'not a status or a signal that is known here');
  }
}

function readStop(unit: Unit): void {
  const { keys, log } = unit;
  log.takeStopSignal(unit.read(strictSignal, 'KillSignal')?.[0]);
  const mode = unit.read((text) => KILL_MODES[text], 'KillMode');
  if (mode) for (const [key, value] of Object.entries(mode[1])) log.set(mode[0], key, value);

  const timeout = unit.read(timeMs, 'TimeoutStopSec', 'TimeoutSec');
  if (timeout && (timeout[1] === 0 || timeout[1] === Infinity))
    log.set(timeout[0], 'stop.kill', 'none', 'it waits for ever');
  else if (timeout) log.set(timeout[0], 'stop.grace', asDuration(timeout[1]));
  const kills = unit.read(parseBoolean, 'SendSIGKILL');
  if (kills?.[1] === false) log.set(kills[0], 'stop.kill', 'none');

  const [hook, ...moreHooks] = keys.all('ExecStop');
  if (hook) log.takeHook(hook, hook.text.replace(/^[-+!:]+/, '').replace(/\$MAINPID|\$\{MAINPID\}/g, '$EXITDRILL_PID'));
  if (moreHooks.length > 0) log.ignore('ExecStop, after the first', 'one hook is imitated');

  const bytes = (text: string): number | undefined =>
    /^(infinity|[\d.]+%)$/.test(text) ? 0 : /^\d/.test(text) ? parseQuantity(text, SIZE_UNITS) || undefined : undefined;
  // MemoryLimit is the older key, and yields to the newer.
  const [memory] = ['MemoryMax', 'MemoryLimit'].map((name) => unit.read(bytes, name)).filter(Boolean);
  if (memory?.[1]) log.set(memory[0], 'memory.limit', asSize(memory[1]));
  else log.ignore(memory?.[0].name, "it is no limit, or a share of another machine's memory");
}
