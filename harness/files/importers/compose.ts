import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { LIMITS } from '../../config/limits.js';
import { readTextFile } from '../text-file.js';
import type { ConfigNode } from './shared/config-node.js';
import { type ImportCandidate, type ImportLog, inputError, readAs } from './shared/import-log.js';
import { asDuration, asSize, parseQuantity, powers, signalName, wholeNumber } from './shared/values.js';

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

export function composeServices(document: ConfigNode, file: string): ImportCandidate[] {
  const envFile = join(dirname(file), '.env');
  const variables = {
    ...(existsSync(envFile) && parseEnv(readTextFile(envFile, LIMITS.fileBytes).trim())),
    ...process.env,
  };
  // A variable with no value and no default is left as it is, so that an error can name it.
  const interpolate = (text: string): string =>
    text.replace(/\$\{(\w+)(?:(:?)-([^}]*)|:?\?[^}]*)?\}|\$(\w+)/g, (whole, braced, ifEmpty, fallback, bare) => {
      const value = variables[braced ?? bare];
      return (ifEmpty && !value ? undefined : value) ?? fallback ?? whole;
    });
  const services = document.expanding(interpolate).at('services');
  return services.children.map((service, index) => ({
    names: [services.keys[index] ?? ''],
    read: (log) => read(service, log),
  }));
}

function read(service: ConfigNode, log: ImportLog): void {
  const base =
    service.has('extends') &&
    (service.at('extends').keys.length > 0 ? service.get('extends.service') : service.get('extends'));
  if (base)
    throw inputError(base, 'may bring settings from elsewhere. Name the output of `docker compose config` instead.');
  readRestart(service, log);

  log.setParsed(service.get('stop_signal'), 'stop.signal', 'a signal, such as SIGQUIT', signalName);
  const grace = service.get('stop_grace_period');
  if (grace?.text.startsWith('-')) {
    log.set(grace, 'stop.kill', 'none');
  } else if (grace) {
    const graceMs = readAs(grace, 'a duration with its unit, such as 1m30s', (text) =>
      text === '0' ? 0 : text.includes(' ') ? undefined : parseQuantity(text, DURATION_UNITS),
    );
    const remark = graceMs % 1000 > 0 ? 'Compose keeps only whole seconds' : undefined;
    log.set(grace, 'stop.grace', asDuration(graceMs - (graceMs % 1000)), remark);
  }
  const [hook, ...moreHooks] = service.at('pre_stop').children.flatMap((each) => each.get('command') ?? []);
  if (hook) log.takeHook({ ...hook, name: 'pre_stop' }, hook.items ?? hook.text);
  if (moreHooks.length > 0) log.ignore('pre_stop, after the first', 'one hook is imitated');

  const [limit, other] = ['deploy.resources.limits.memory', 'mem_limit'].flatMap((key) => service.get(key) ?? []);
  const [bytes, otherBytes = bytes] = [limit, other].map(
    (setting) =>
      setting &&
      readAs(setting, 'a size such as 512m or 2gb', (text) =>
        parseQuantity(text.toLowerCase().replace(/(?<=[kmgtp])ib$|b$/, ''), SIZE_UNITS),
      ),
  );
  if (other && otherBytes !== bytes)
    throw inputError(other, `differs from ${limit?.name}, which Compose refuses. Keep one.`);
  if (limit && bytes) log.set(limit, 'memory.limit', asSize(bytes));

  log.ignore(service.has('healthcheck'), 'outside Swarm, being unhealthy restarts nothing');
  log.ignore(service.has('init'), "PID 1's signal rules are not imitated");
  log.ignore(service.has('deploy.replicas'), 'set worker.replicas to drill several');
  log.ignoreOthers(service.unreadKeys);
}

function readRestart(service: ConfigNode, log: ImportLog): void {
  if (service.has('deploy.restart_policy')) {
    const condition = service.get('deploy.restart_policy.condition');
    const attempts = service.get('deploy.restart_policy.max_attempts');
    log.setParsed(condition, 'restart.when', 'none, on-failure or any', (text) => WHEN[text]);
    const limit = attempts && readAs(attempts, 'a whole number', wholeNumber);
    if (attempts && limit) log.set(attempts, 'restart.limit', limit);
    for (const key of ['delay', 'window'])
      log.ignore(service.has(`deploy.restart_policy.${key}`), 'Compose ignores it');
    log.ignore(service.has('restart'), 'deploy.restart_policy overrides it');
    return;
  }
  const restart = service.get('restart');
  if (!restart) return;
  const [, policy = '', limit] = /^(.*?)(?::(\d+))?$/s.exec(restart.text) ?? [];
  log.setParsed(restart, 'restart.when', 'no, always, unless-stopped or on-failure[:N]', () => WHEN[policy]);
  if (Number(limit) > 0) log.set(restart, 'restart.limit', Number(limit));
}
