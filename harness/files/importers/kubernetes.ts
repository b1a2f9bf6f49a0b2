import type { ConfigNode } from './shared/config-node.js';
import { type ImportCandidate, type ImportLog, inputError, readAs, resolved } from './shared/import-log.js';
import { asSize, powers, signalName, wholeNumber } from './shared/values.js';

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
          readStop(pod, container, log);
          readProbes(container, log);
          readMemory(container, log);
          log.ignore(object.has('spec.replicas'), 'set worker.replicas to drill several');
          log.ignore(object.has('spec.strategy'), 'a deploy fault has its own');
          log.ignoreOthers([...pod.unreadKeys, ...container.unreadKeys]);
        },
      };
    });
  });
}

function readStop(pod: ConfigNode, container: ConfigNode, log: ImportLog): void {
  const policy = container.get('restartPolicy') ?? pod.get('restartPolicy');
  log.setParsed(policy, 'restart.when', 'Always, OnFailure or Never', (text) => WHEN[text]);

  const grace = pod.get('terminationGracePeriodSeconds');
  const graceS = grace && readAs(grace, 'a whole number of seconds', wholeNumber);
  if (grace && graceS !== undefined) {
    const remark = graceS < LEAST_GRACE_S ? 'the least that the kubelet gives' : undefined;
    log.set(grace, 'stop.grace', `${Math.max(graceS, LEAST_GRACE_S)}s`, remark);
  }
  log.setParsed(container.get('lifecycle.stopSignal'), 'stop.signal', 'a signal, such as SIGQUIT', signalName);

  const sleep = container.get('lifecycle.preStop.sleep.seconds');
  const exec = container.get('lifecycle.preStop.exec.command');
  if (graceS === 0) log.ignore(container.has('lifecycle.preStop'), 'the kubelet skips it at a grace of 0');
  else if (sleep) log.set(sleep, 'stop.preStop', `${readAs(sleep, 'a whole number of seconds', wholeNumber)}s`);
  else if (exec) log.takeHook(exec, exec.items ?? exec.text);
  else log.ignore(container.has('lifecycle.preStop'), 'only sleep and exec hooks are imitated');
}

function readProbes(container: ConfigNode, log: ImportLog): void {
  const readProbePath = (probe: string, key: string): boolean => {
    const path = container.get(`${probe}.httpGet.path`);
    const given = container.has(`${probe}.httpGet`);
    const route = (path ? resolved(path).text : '').replace(/^\/?/, '/');
    if (given) log.set(path ?? { name: given, text: '', place: { source: given } }, key, route);
    else log.ignore(container.has(probe), 'only HTTP probes are imitated');
    return given !== undefined;
  };
  readProbePath('readinessProbe', 'worker.ready.http');
  log.ignore(container.has('startupProbe'), 'liveness is probed only once the worker is ready');
  if (!readProbePath('livenessProbe', 'liveness.http')) return;

  const keys = {
    periodSeconds: 'interval',
    timeoutSeconds: 'timeout',
    initialDelaySeconds: 'initialDelay',
    failureThreshold: 'failures',
  };
  for (const [name, key] of Object.entries(keys)) {
    const setting = container.get(`livenessProbe.${name}`);
    const amount = setting && readAs(setting, 'a whole number', wholeNumber);
    // An explicit 0 takes the default.
    if (setting && amount) log.set(setting, `liveness.${key}`, key === 'failures' ? amount : `${amount}s`);
  }
  log.ignore(container.has('livenessProbe.terminationGracePeriodSeconds'), "a liveness stop has the pod's grace");
}

function readMemory(container: ConfigNode, log: ImportLog): void {
  const limit = container.get('resources.limits.memory');
  if (!limit) return;
  const bytes = readAs(limit, 'a quantity such as 512Mi or 512M; Kubernetes has no K and no MB', (text) => {
    const [, amount, unit = ''] = /^\+?(\d*\.?\d+(?:[eE][+-]?\d+)?)([a-zA-Z]*)$/.exec(text) ?? [];
    return Number(amount) * (UNITS[unit] ?? Number.NaN) || undefined;
  });
  if (limit.text.endsWith('m') && bytes < 2 ** 20)
    throw inputError(limit, `"${limit.text}" is ${bytes} bytes: m stands for a thousandth. Write Mi.`);
  log.set(limit, 'memory.limit', asSize(bytes));
}
