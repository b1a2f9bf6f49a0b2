import type { Variables } from '../../../../core/config/secrets/find.js';
import { displayPath } from '../../text-file.js';
import type { ConfigNode } from '../shared/config-node.js';
import { readContainerStart } from '../shared/container-start.js';
import { type ImportCandidate, type ImportLog, inputError, readAs } from '../shared/import-log.js';
import { asDuration, asSize, parseBoolean, parseQuantity, powers, wholeNumber } from '../shared/values.js';
import { buildOf, startOf } from './build.js';
import { envFileVariablesOf, ownVariablesOf } from './environment.js';
import { projectOf } from './project.js';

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

const NOT_IMITATED = ['oom_kill_disable', 'memswap_limit', 'pid', 'deploy.update_config', 'deploy.rollback_config'];

export function composeServices(file: string): ImportCandidate[] {
  const { services, variables } = projectOf(file);
  const given = { ...variables, ...process.env };
  return [...services].map(([name, build]) => ({ names: [name], variables, read: (log) => read(build(), given, log) }));
}

/** `given` are the project's variables. */
function read(service: ConfigNode, given: Variables, log: ImportLog): void {
  service.take('extends');
  readRestart(service, log);
  readStart(service, given, log);
  readStop(service, log);
  readMemory(service, log);
  log.ignore(service.take('healthcheck'), 'outside Swarm, being unhealthy restarts nothing');
  for (const key of ['deploy.replicas', 'scale']) log.ignore(service.take(key), 'set worker.replicas to drill several');
  log.notImitated(NOT_IMITATED.map((key) => service.take(key)));
  log.notRead(service.unreadKeys);
}

function readStart(service: ConfigNode, given: Variables, log: ImportLog): void {
  const build = buildOf(service);
  if (build && !build.stage)
    log.ignore(
      'build',
      `there is no ${displayPath(build.file)}, so its STOPSIGNAL and the form of its CMD are unknown`,
    );
  const start = startOf(service, build?.stage);
  const init = service.get('init');
  const engineInit = init && readAs(init, 'true or false', parseBoolean) ? init : undefined;
  const variable = (wanted: string): string | undefined => {
    const missing = (file: string): void => log.ignore('env_file', `there is no ${file}, which may set ${wanted}`);
    const all = [...envFileVariablesOf(service, given, { missing }), ...ownVariablesOf(service, given)];
    return all.findLast(({ name }) => name === wanted)?.text;
  };
  const stopSignal = service.get('stop_signal') ?? start.stopSignal;
  readContainerStart({ ...start, engineInit, variable, stopSignal }, log);
}

function readStop(service: ConfigNode, log: ImportLog): void {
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
}

function readMemory(service: ConfigNode, log: ImportLog): void {
  const [limit, other] = ['deploy.resources.limits.memory', 'mem_limit'].flatMap((key) => service.get(key) ?? []);
  const [bytes, otherBytes = bytes] = [limit, other].map(
    (setting) =>
      setting &&
      readAs(setting, 'a size such as 512m or 2gb', (text) =>
        text === '-1' ? 0 : parseQuantity(text.toLowerCase().replace(/(?<=[kmgtp])ib$|b$/, ''), SIZE_UNITS),
      ),
  );
  if (other && otherBytes !== bytes)
    throw inputError(other, `differs from ${limit?.name}, which Compose refuses. Keep one.`);
  if (limit && bytes) log.set(limit, 'memory.limit', asSize(bytes));
}

function readRestart(service: ConfigNode, log: ImportLog): void {
  if (service.has('deploy.restart_policy')) {
    const condition = service.get('deploy.restart_policy.condition');
    const attempts = service.get('deploy.restart_policy.max_attempts');
    log.setParsed(condition, 'restart.when', 'none, on-failure or any', (text) => WHEN[text]);
    const limit = attempts && readAs(attempts, 'a whole number', wholeNumber);
    const remark =
      condition?.text === 'on-failure'
        ? undefined
        : 'as Swarm does; outside it, Docker takes a limit only with on-failure';
    if (attempts && limit) log.set(attempts, 'restart.limit', limit, remark);
    for (const key of ['delay', 'window'])
      log.ignore(service.take(`deploy.restart_policy.${key}`), 'Compose ignores it');
    log.ignore(service.take('restart'), 'deploy.restart_policy overrides it');
    return;
  }
  const restart = service.get('restart');
  if (!restart) return;
  const [, policy = '', limit] = /^(.*?)(?::(\d+))?$/s.exec(restart.text) ?? [];
  log.setParsed(restart, 'restart.when', 'no, always, unless-stopped or on-failure[:N]', () => WHEN[policy]);
  if (Number(limit) > 0) log.set(restart, 'restart.limit', Number(limit));
}
