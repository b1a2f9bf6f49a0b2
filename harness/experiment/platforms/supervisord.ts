import { range } from 'd3-array';
import { type Dialect, Keys, readIni } from './ini.js';
import { type Notes, readAs, refusal, type Service } from './notes.js';
import { signalName, truth, wholeNumber } from './values.js';

const DIALECT: Dialect = {
  assignment: /^([^=:]+?)\s*[=:]\s*(.*)$/,
  trailingComment: /\s[;#].*$/,
  continuation: 'indent',
};
const LONGEST_LADDER = 100;

export function supervisordServices(text: string, source: string): Service[] {
  const settings = readIni(text, source, DIALECT).map((setting) => ({
    ...setting,
    name: setting.name.toLowerCase(),
    text: setting.text.replace(/%\(ENV_(\w+)\)s/g, (whole, name) => process.env[name] ?? whole),
  }));
  const programs = [...new Set(settings.map(({ section }) => section))].filter((section) =>
    section.startsWith('program:'),
  );
  return programs.map((program) => ({
    names: [program.slice('program:'.length).trim()],
    read: (notes) =>
      read(
        new Keys(['DEFAULT', program].flatMap((wanted) => settings.filter(({ section }) => section === wanted))),
        notes,
      ),
  }));
}

function read(keys: Keys, notes: Notes): void {
  const [restart, codes, startSeconds, retries] = ['autorestart', 'exitcodes', 'startsecs', 'startretries'].map(
    (name) => keys.get(name),
  );
  if (restart) {
    const when = (text: string): string | undefined =>
      /^unexpected$/i.test(text) ? 'failure' : { true: 'always', false: 'never', undefined }[`${truth(text)}`];
    notes.take(restart, 'restart.when', readAs(restart, 'true, false or unexpected', when));
  }
  if (codes)
    notes.take(
      codes,
      'restart.cleanExits',
      codes.text
        .split(',')
        .map((text) => readAs({ ...codes, text: text.trim() }, 'codes with commas between them', wholeNumber)),
    );
  if (startSeconds) {
    const seconds = readAs(startSeconds, 'a whole number of seconds', wholeNumber);
    notes.take(startSeconds, 'restart.minUptime', seconds > 0 ? `${seconds}s` : '1ms');
  }
  if (retries) {
    const limit = readAs(retries, 'a whole number', wholeNumber);
    notes.take(retries, 'restart.limit', limit);
    if (limit > 3)
      notes.take(
        retries,
        'restart.shortRunDelay',
        range(1, Math.min(limit, LONGEST_LADDER) + 1).map((retry) => `${retry}s`),
      );
  }

  const [signal, wait, stopGroup, killGroup] = ['stopsignal', 'stopwaitsecs', 'stopasgroup', 'killasgroup'].map(
    (name) => keys.get(name),
  );
  if (signal) notes.take(signal, 'stop.signal', readAs(signal, 'a signal, such as QUIT', signalName));
  if (wait) notes.take(wait, 'stop.grace', `${readAs(wait, 'a whole number of seconds', wholeNumber)}s`);
  const [stopsGroup, killsGroup] = [stopGroup, killGroup].map(
    (setting) => setting && readAs(setting, 'true or false', truth),
  );
  if (stopsGroup && killGroup && !killsGroup)
    throw refusal(killGroup, 'cannot be false where stopasgroup is true. Remove it.');
  if (stopGroup && stopsGroup) notes.take(stopGroup, 'stop.target', 'tree');
  const killFrom = killsGroup ? killGroup : stopsGroup && stopGroup;
  if (killFrom) notes.take(killFrom, 'stop.kill', 'tree');

  notes.ignore(keys.get('numprocs')?.name, 'set worker.replicas to drill several');
  notes.ignoreOthers(keys.unasked);
}
