import { mapDefined } from '../../../../core/primitives/amounts.js';
import type { ConfigNode } from '../shared/config-node.js';
import { readContainerStart } from '../shared/container-start.js';
import { type ImportCandidate, type ImportLog, inputError, readAs } from '../shared/import-log.js';
import { asSize, parseBoolean, powers, wholeNumber } from '../shared/values.js';
import { readProbes } from './probes.js';
import { readStrategy } from './strategy.js';

const POD_SPECS = ['spec.template.spec', 'spec.jobTemplate.spec.template.spec', 'spec'];
const WHEN: Readonly<Record<string, string>> = { Always: 'always', OnFailure: 'failure', Never: 'never' };
const UNITS: Readonly<Record<string, number>> = {
  '': 1,
  m: 0.001,
  ...powers(1000, ['k', 'M', 'G', 'T', 'P', 'E']),
  ...powers(1024, ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei']),
};
/** The kubelet never leaves less between SIGTERM and SIGKILL. */
const LEAST_GRACE_S = 2;

export function kubernetesServices(documents: readonly ConfigNode[]): ImportCandidate[] {
  const objects = documents.flatMap((document) => (document.has('items') ? document.at('items').children : document));
  return objects.flatMap((object) => {
    const specPath = POD_SPECS.find((path) => object.has(`${path}.containers`));
    if (specPath === undefined) return [];
    const [pod, workload = 'unnamed'] = [object.at(specPath), object.get('metadata.name')?.text];
    return pod.at('containers').children.map((container): ImportCandidate => {
      const name = container.get('name')?.text ?? 'unnamed';
      return {
        names: [`${workload}/${name}`, name, workload],
        read(log) {
          readRestart(pod, container, log);
          readStart(pod, container, log);
          readStop(pod, container, log);
          readProbes(container, log);
          readMemory(container, log);
          readStrategy(object, log);
          log.ignore(object.take('spec.replicas'), 'set worker.replicas to drill several');
          log.notImitated([
            ...['spec.progressDeadlineSeconds', 'spec.backoffLimit'].map((key) => object.take(key)),
            ...['activeDeadlineSeconds', 'readinessGates', 'initContainers', 'resources'].map((key) => pod.take(key)),
            container.take('lifecycle.postStart'),
          ]);
          // Each level is listed by itself, so that the names stay short.
          const ofContainer = container.unreadKeys;
          pod.take('containers');
          const ofPod = pod.unreadKeys;
          object.take(specPath);
          const ofWorkload = specPath === 'spec' ? [] : object.at('spec').unreadKeys.map((key) => `spec.${key}`);
          log.notRead([...ofWorkload, ...ofPod, ...ofContainer]);
        },
      };
    });
  });
}

function readRestart(pod: ConfigNode, container: ConfigNode, log: ImportLog): void {
  const [policy] = [container, pod].flatMap((node) => node.get('restartPolicy') ?? []);
  log.setParsed(policy, 'restart.when', 'Always, OnFailure or Never', (text) => WHEN[text]);

  const rules = container.at('restartPolicyRules').children;
  const isPlain = (rule: ConfigNode): boolean =>
    rule.get('action')?.text === 'Restart' && rule.get('exitCodes.operator')?.text === 'In';
  if (rules.length > 0 && rules.every(isPlain)) {
    const codes = rules.flatMap((rule) => rule.get('exitCodes.values')?.items ?? []);
    log.set(container.sectionAt('restartPolicyRules'), 'restart.alwaysOn', codes);
  } else log.notImitated([container.take('restartPolicyRules')]);
}

function readStart(pod: ConfigNode, container: ConfigNode, log: ImportLog): void {
  const [entrypoint, cmd] = ['command', 'args'].map((key) =>
    mapDefined(container.get(key), (setting) => ({ ...setting, argv: setting.items ?? [setting.text] })),
  );
  const base = container.get('image')?.text;
  const variable = (name: string): string | undefined => variableOf(container, name);
  // Arguments alone go to the image's entrypoint, which is unknown.
  const command = entrypoint?.argv.length ? { entrypoint, cmd, variable } : undefined;
  readContainerStart({ ...command, base, stopSignal: container.get('lifecycle.stopSignal') }, log);
  if (!command) log.notRead(cmd ? ['args'] : []);
  for (const setting of ['shareProcessNamespace', 'hostPID'].flatMap((key) => pod.get(key) ?? []))
    if (parseBoolean(setting.text)) log.set(setting, 'worker.pid1', false, 'another process is PID 1');
}

function variableOf(container: ConfigNode, name: string): string | undefined {
  const entry = container.at('env').children.findLast((each) => each.peek('name')?.text === name);
  return entry && (entry.peek('value')?.text ?? '');
}

function readStop(pod: ConfigNode, container: ConfigNode, log: ImportLog): void {
  const grace = pod.get('terminationGracePeriodSeconds');
  const graceS = grace && readAs(grace, 'a whole number of seconds', wholeNumber);
  if (grace && graceS !== undefined) {
    const remark = graceS < LEAST_GRACE_S ? 'the least that the kubelet gives' : undefined;
    log.set(grace, 'stop.grace', `${Math.max(graceS, LEAST_GRACE_S)}s`, remark);
  }

  const sleep = container.get('lifecycle.preStop.sleep.seconds');
  const exec = container.get('lifecycle.preStop.exec.command');
  if (graceS === 0) log.ignore(container.take('lifecycle.preStop'), 'the kubelet skips it at a grace of 0');
  else if (sleep) log.set(sleep, 'stop.preStop', `${readAs(sleep, 'a whole number of seconds', wholeNumber)}s`);
  else if (exec) log.takeHook(exec, exec.items ?? exec.text);
  else log.ignore(container.take('lifecycle.preStop'), 'only sleep and exec hooks are imitated');
}

function readMemory(container: ConfigNode, log: ImportLog): void {
  const limit = container.get('resources.limits.memory');
  if (!limit) return;
  const bytes = readAs(limit, 'a quantity such as 512Mi or 512M; Kubernetes has no K and no MB', (text) => {
    const [, amount, unit = ''] = /^\+?(\d*\.?\d+(?:[eE][+-]?\d+)?)([a-zA-Z]*)$/.exec(text) ?? [];
    const size = Number(amount) * (UNITS[unit] ?? Number.NaN);
    return Number.isNaN(size) ? undefined : size;
  });
  if (bytes === 0) {
    log.ignore(limit.name, '0 is no limit');
    return;
  }
  if (limit.text.endsWith('m') && bytes < 2 ** 20)
    throw inputError(limit, `"${limit.text}" is ${bytes} bytes: m stands for a thousandth. Write Mi.`);
  log.set(limit, 'memory.limit', asSize(bytes));
}
