import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { range } from 'd3-array';
import { LIMITS } from '../../config/limits.js';
import { PROFILES } from '../../supervisor/profile.js';
import { displayPath, readTextFile } from '../text-file.js';
import { type ImportCandidate, type ImportedValue, type ImportLog, resolved } from './shared/import-log.js';
import { type Dialect, IniKeys, readIni } from './shared/ini.js';
import { asDuration, asSize, parseBoolean, parseQuantity, powers, signalName, wholeNumber } from './shared/values.js';

const DIALECT: Dialect = { assignment: /^([^=]+?)\s*=\s*(.*)$/, continuation: 'backslash' };

const TIME_UNITS = Object.fromEntries(
  Object.entries({
    'us usec µs': 1e-3,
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
const MOST_STEPS = 100;

const timeMs = (text: string): number | undefined => (text === 'infinity' ? Infinity : parseQuantity(text, TIME_UNITS));

/** The unit, with the drop-ins that lie beside it. */
export function systemdServices(file: string): ImportCandidate[] {
  const dropIns = (existsSync(`${file}.d`) ? readdirSync(`${file}.d`) : []).filter((name) => name.endsWith('.conf'));
  const settings = [file, ...dropIns.sort().map((name) => join(`${file}.d`, name))].flatMap((path) =>
    readIni(readTextFile(path, LIMITS.fileBytes), displayPath(path), DIALECT),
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
          else if (/^(Restart|Timeout|Kill|Memory)/.test(name)) log.ignore(name, 'systemd reads it only in [Service]');
        }
        log.ignoreOthers(unit.keys.unreadKeys);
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
    for (const setting of this.keys.all(...names).reverse()) {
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
    if (delay) log.set(delay[0], 'restart.delay', asDuration(baseMs));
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
    const statusOf = (word: string): number | string | undefined => wholeNumber(word) ?? signalName(word);
    const own = key === 'cleanExits' ? (PROFILES.systemd.restart.cleanExits as unknown[]) : [];
    const statuses = [...own, ...words.flatMap((word) => statusOf(word) ?? [])];
    if (lists[0]) log.set({ ...lists[0], text: words.join(' ') }, `restart.${key}`, statuses);
    for (const word of words.filter((each) => statusOf(each) === undefined))
      log.ignore(`${name}=${word}`, 'only numbers and signals are read');
  }
}

function readStop(unit: Unit): void {
  const { keys, log } = unit;
  const signal = unit.read(signalName, 'KillSignal');
  if (signal) log.set(signal[0], 'stop.signal', signal[1]);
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

  const memory = unit.read(
    (text) => (/^(infinity|[\d.]+%)$/.test(text) ? 0 : parseQuantity(text, SIZE_UNITS)),
    'MemoryMax',
    'MemoryLimit',
  );
  if (memory?.[1]) log.set(memory[0], 'memory.limit', asSize(memory[1]));
  else log.ignore(memory?.[0].name, "it is no limit, or a share of another machine's memory");
  for (const name of ['WatchdogSec', 'MemoryHigh', 'OOMPolicy', 'FinalKillSignal', 'Type'])
    log.ignore(keys.get(name)?.name, 'not imitated');
}
