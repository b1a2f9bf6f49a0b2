import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { LIMITS } from '../limits.js';
import { readTextFile } from '../text-file.js';
import { type Notes, readAs, refusal, type Service } from './notes.js';
import type { Tree } from './tree.js';
import { asDuration, asSize, powers, signalName, sumOfTerms, wholeNumber } from './values.js';

const DURATION_UNITS = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
};
const SIZE_UNITS = { '': 1, ...powers(1024, ['k', 'm', 'g', 't', 'p']) };
const WHEN: Readonly<Record<string, string>> = {
  no: 'never',
  false: 'never',
  none: 'never',
  always: 'always',
  any: 'always',
  'unless-stopped': 'always',
  'on-failure': 'failure',
};

export function composeServices(document: Tree, file: string): Service[] {
  const envFile = join(dirname(file), '.env');
  const variables = {
    ...(existsSync(envFile) && parseEnv(readTextFile(envFile, LIMITS.fileBytes).trim())),
    ...process.env,
  };
  // What has no value and no default stays as it is, to be named if it is needed.
  const interpolate = (text: string): string =>
    text.replace(/\$\{(\w+)(?:(:?)-([^}]*)|:?\?[^}]*)?\}|\$(\w+)/g, (whole, braced, ifEmpty, fallback, bare) => {
      const value = variables[braced ?? bare];
      return (ifEmpty && !value ? undefined : value) ?? fallback ?? whole;
    });
  const services = document.expanding(interpolate).at('services');
  return services.children.map((service, index) => ({
    names: [services.keys[index] ?? ''],
    read: (notes) => read(service, notes),
  }));
}

function read(service: Tree, notes: Notes): void {
  const base =
    service.has('extends') &&
    (service.at('extends').keys.length > 0 ? service.get('extends.service') : service.get('extends'));
  if (base)
    throw refusal(base, 'may bring settings from elsewhere. Name the output of `docker compose config` instead.');
  readRestart(service, notes);

  const signal = service.get('stop_signal');
  if (signal) notes.take(signal, 'stop.signal', readAs(signal, 'a signal, such as SIGQUIT', signalName));
  const grace = service.get('stop_grace_period');
  if (grace?.text.startsWith('-')) {
    notes.take(grace, 'stop.kill', 'none');
  } else if (grace) {
    const graceMs = readAs(grace, 'a duration with its unit, such as 1m30s', (text) =>
      text === '0' ? 0 : text.includes(' ') ? undefined : sumOfTerms(text, DURATION_UNITS),
    );
    notes.take(
      grace,
      'stop.grace',
      asDuration(graceMs - (graceMs % 1000)),
      graceMs % 1000 > 0 ? 'Compose keeps only whole seconds' : undefined,
    );
  }
  const [hook, ...moreHooks] = service.at('pre_stop').children.flatMap((each) => each.get('command') ?? []);
  if (hook) notes.takeHook({ ...hook, name: 'pre_stop' }, hook.items ?? hook.text);
  if (moreHooks.length > 0) notes.ignore('pre_stop, after the first', 'one hook is imitated');

  const [limit, other] = ['deploy.resources.limits.memory', 'mem_limit'].flatMap((key) => service.get(key) ?? []);
  const [bytes, otherBytes = bytes] = [limit, other].map(
    (setting) =>
      setting &&
      readAs(setting, 'a size such as 512m or 2gb', (text) =>
        sumOfTerms(text.toLowerCase().replace(/(?<=[kmgtp])ib$|b$/, ''), SIZE_UNITS),
      ),
  );
  if (other && otherBytes !== bytes)
    throw refusal(other, `differs from ${limit?.name}, which Compose refuses. Keep one.`);
  if (limit && bytes) notes.take(limit, 'memory.limit', asSize(bytes));

  notes.ignore(service.has('healthcheck'), 'outside Swarm, being unhealthy restarts nothing');
  notes.ignore(service.has('init'), "PID 1's signal rules are not imitated");
  notes.ignore(service.has('deploy.replicas'), 'set worker.replicas to drill several');
  notes.ignoreOthers(service.unasked);
}

function readRestart(service: Tree, notes: Notes): void {
  if (service.has('deploy.restart_policy')) {
    const [condition, attempts] = ['condition', 'max_attempts'].map((key) =>
      service.get(`deploy.restart_policy.${key}`),
    );
    if (condition)
      notes.take(
        condition,
        'restart.when',
        readAs(condition, 'none, on-failure or any', (text) => WHEN[text]),
      );
    const limit = attempts && readAs(attempts, 'a whole number', wholeNumber);
    if (attempts && limit) notes.take(attempts, 'restart.limit', limit);
    for (const key of ['delay', 'window'])
      notes.ignore(service.has(`deploy.restart_policy.${key}`), 'Compose ignores it');
    notes.ignore(service.has('restart'), 'deploy.restart_policy overrides it');
    return;
  }
  const restart = service.get('restart');
  if (!restart) return;
  const [, policy = '', limit] = /^(.*?)(?::(\d+))?$/s.exec(restart.text) ?? [];
  notes.take(
    restart,
    'restart.when',
    readAs(restart, 'no, always, unless-stopped or on-failure[:N]', () => WHEN[policy]),
  );
  if (Number(limit) > 0) notes.take(restart, 'restart.limit', Number(limit));
}
