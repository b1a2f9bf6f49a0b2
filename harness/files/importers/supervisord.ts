import { range } from 'd3-array';
import { type ImportCandidate, type ImportedValue, type ImportLog, inputError, readAs } from './shared/import-log.js';
import { type Dialect, IniKeys, readIni } from './shared/ini.js';
import { parseBoolean, signalName, wholeNumber } from './shared/values.js';

const DIALECT: Dialect = {
  assignment: /^([^=:]+?)\s*[=:]\s*(.*)$/,
  trailingComment: /\s[;#].*$/,
  continuation: 'indent',
};
const MOST_DELAYS = 100;

export function supervisordServices(text: string, source: string): ImportCandidate[] {
  const settings = readIni(text, source, DIALECT).map((setting) => ({
    ...setting,
    name: setting.name.toLowerCase(),
    text: setting.text.replace(/%\(ENV_(\w+)\)s/g, (whole, name) => process.env[name] ?? whole),
  }));
  const programs = [...new Set(settings.map(({ section }) => section))].filter((section) =>
    section.startsWith('program:'),
  );
  const inSection = (name: string): ImportedValue[] => settings.filter(({ section }) => section === name);
  return programs.map((program) => ({
    names: [program.slice('program:'.length).trim()],
    read: (log) => read(new IniKeys(['DEFAULT', program].flatMap(inSection)), log),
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

  log.setParsed(keys.get('stopsignal'), 'stop.signal', 'a signal, such as QUIT', signalName);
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
  log.ignoreOthers(keys.unreadKeys);
}
