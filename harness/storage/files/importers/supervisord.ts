import { dirname } from 'node:path';
import { range } from 'd3-array';
import { displayPath, readTextFile } from '../text-file.js';
import { type ImportCandidate, type ImportedValue, type ImportLog, inputError, readAs } from './shared/import-log.js';
import { type Dialect, IniKeys, type IniSetting, readIni } from './shared/ini.js';
import { loadPackage } from './shared/load-package.js';
import { parseBoolean, wholeNumber } from './shared/values.js';

const DIALECT: Dialect = {
  assignment: /^([^=:]+?)\s*[=:]\s*(.*)$/,
  trailingComment: /\s[;#].*$/,
  continuation: 'indent',
};
const MOST_DELAYS = 100;

const PROGRAM = /^(?:program|fcgi-program|eventlistener):(.*)/;

export function supervisordServices(file: string): ImportCandidate[] {
  const { globSync }: typeof import('tinyglobby') = loadPackage('tinyglobby');
  const own = settingsOf(file);
  const patterns = new IniKeys(own.filter(({ section }) => section === 'include')).get('files');
  // As in supervisord, an included file includes nothing further.
  const included = (patterns?.text.split(/\s+/) ?? []).map((pattern) => ({
    pattern,
    files: globSync(pattern, { cwd: dirname(file), absolute: true, expandDirectories: false, deep: 8 }).sort(),
  }));
  const settings = [...own, ...included.flatMap(({ files }) => files.flatMap(settingsOf))];
  const unmatched = included.flatMap(({ pattern, files }) => (files.length > 0 ? [] : pattern)).join(' ');
  const programs = [...new Set(settings.map(({ section }) => section))].filter((section) => PROGRAM.test(section));
  if (patterns && unmatched && programs.length === 0)
    throw inputError(
      patterns,
      `${unmatched} matches no file, and there is no other program. Name the program's own file.`,
    );

  const inSection = (name: string): ImportedValue[] => settings.filter(({ section }) => section === name);
  return programs.map((program) => ({
    names: [PROGRAM.exec(program)?.[1]?.trim() ?? ''],
    read(log) {
      if (unmatched) log.ignore(`[include] ${unmatched}`, 'matches no file');
      if (program.startsWith('fcgi-'))
        log.ignore(`[${program}]`, 'the socket that supervisord keeps open is not imitated');
      read(new IniKeys(['DEFAULT', program].flatMap(inSection)), log);
    },
  }));
}

function settingsOf(file: string): IniSetting[] {
  return readIni(readTextFile(file), displayPath(file), DIALECT).map((setting) => ({
    ...setting,
    name: setting.name.toLowerCase(),
    text: setting.text
      .replaceAll('%(here)s', () => dirname(file))
      .replace(/%\(ENV_(\w+)\)s/g, (whole, name) => process.env[name] ?? whole),
  }));
}

function read(keys: IniKeys, log: ImportLog): void {
  log.setParsed(keys.get('autorestart'), 'restart.when', 'true, false or unexpected', (text) =>
    /^unexpected$/i.test(text) ? 'failure' : { true: 'always', false: 'never', undefined }[`${parseBoolean(text)}`],
  );
  const [codes, startSeconds, retries] = ['exitcodes', 'startsecs', 'startretries'].map((name) => keys.get(name));
  if (codes) {
    const readCode = (text: string): number =>
      readAs({ ...codes, text: text.trim() }, 'codes with commas between them', wholeNumber);
    log.set(codes, 'restart.cleanExits', codes.text.split(',').map(readCode));
  }
  if (startSeconds) {
    const seconds = readAs(startSeconds, 'a whole number of seconds', wholeNumber);
    log.set(startSeconds, 'restart.minUptime', seconds > 0 ? `${seconds}s` : '1ms');
  }
  if (retries) {
    const limit = readAs(retries, 'a whole number', wholeNumber);
    log.set(retries, 'restart.limit', limit);
    const delays = range(1, Math.min(limit, MOST_DELAYS) + 1).map((retry) => `${retry}s`);
    if (limit > 3) log.set(retries, 'restart.shortRunDelay', delays);
  }

  log.takeStopSignal(keys.get('stopsignal'));
  const [wait, stopGroup, killGroup] = ['stopwaitsecs', 'stopasgroup', 'killasgroup'].map((name) => keys.get(name));
  if (wait) log.set(wait, 'stop.grace', `${readAs(wait, 'a whole number of seconds', wholeNumber)}s`);
  const [stopsGroup, killsGroup] = [stopGroup, killGroup].map(
    (setting) => setting && readAs(setting, 'true or false', parseBoolean),
  );
  if (stopsGroup && killGroup && !killsGroup)
    throw inputError(killGroup, 'cannot be false where stopasgroup is true. Remove it.');
  if (stopGroup && stopsGroup) log.set(stopGroup, 'stop.target', 'tree');
  const killFrom = killsGroup ? killGroup : stopsGroup && stopGroup;
  if (killFrom) log.set(killFrom, 'stop.kill', 'tree');

  log.ignore(keys.get('numprocs')?.name, 'set worker.replicas to drill several');
  log.notRead(keys.unreadKeys);
}
