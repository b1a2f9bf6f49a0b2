import type { ConfigNode } from '../shared/config-node.js';
import { type ImportedValue, type ImportLog, type ImportRequest, readAs, resolved } from '../shared/import-log.js';
import { wholeNumber } from '../shared/values.js';

const TIMING = {
  periodSeconds: 'interval',
  timeoutSeconds: 'timeout',
  initialDelaySeconds: 'initialDelay',
  failureThreshold: 'failures',
} as const;
const NOT_THE_WORKERS = /grpc|dns|metric|admin|manage|health|actuator|probe|monitor|status|debug/i;

export function readProbes(container: ConfigNode, log: ImportLog): void {
  const workerPort = workerPortOf(container, log.request);
  const read = (probe: string, section: string, requestSection = section): boolean => {
    const whyNot = whyNotImitated(container, probe, workerPort, log.request);
    if (whyNot) log.ignore(container.take(probe), whyNot);
    if (whyNot || !container.has(probe)) return false;
    (container.has(`${probe}.grpc`) ? readGrpcCall : readRequest)(container, probe, requestSection, log);
    readTiming(container, probe, section, log);
    return true;
  };

  if (read('readinessProbe', 'readiness', 'worker.ready')) {
    readCount(container.get('readinessProbe.successThreshold'), 'readiness.successes', log);
    // The profile's timing applies even if the file states none.
    if (!log.taken.some(({ path }) => path[1] === 'readiness'))
      log.set(container.sectionAt('readinessProbe'), 'readiness.interval', '10s', "the kubelet's default");
  }
  const awaitsStartup = !read('startupProbe', 'startup') && container.has('startupProbe');
  if (read('livenessProbe', 'liveness') && awaitsStartup)
    log.set(container.sectionAt('startupProbe'), 'liveness.begins', 'ready', 'in place of the start-up probe');
  for (const probe of ['startupProbe', 'livenessProbe'])
    log.ignore(container.take(`${probe}.terminationGracePeriodSeconds`), "such a stop has the pod's grace here");
}

function whyNotImitated(
  container: ConfigNode,
  probe: string,
  workerPort: string | undefined,
  { protocol }: ImportRequest,
): string | undefined {
  const isGrpc = container.has(`${probe}.grpc`);
  if (!isGrpc && !container.has(`${probe}.httpGet`)) return 'only HTTP and gRPC probes are imitated';
  if (isGrpc && protocol !== 'grpc') return 'a gRPC probe is imitated only if worker.protocol is grpc';
  if (!isGrpc && protocol === 'grpc') return 'not imitated, since it is HTTP, and the worker speaks gRPC';
  const host = container.get(`${probe}.httpGet.host`)?.text;
  if (host) return `not imitated, since it goes to the host ${host}`;
  const port = portOfProbe(container, probe);
  return port === undefined || port === workerPort
    ? undefined
    : `not imitated, since it goes to port ${port}, and the load to ${workerPort}. If that is wrong, set worker.port`;
}

function readRequest(container: ConfigNode, probe: string, section: string, log: ImportLog): void {
  const path = container.get(`${probe}.httpGet.path`);
  const route = (path ? resolved(path).text : '').replace(/^\/?/, '/');
  const port = container.get(`${probe}.httpGet.port`);
  const remark = port && `port ${port.text} is taken to be the worker's`;
  log.set(path ?? container.sectionAt(`${probe}.httpGet`), `${section}.http`, route, remark);

  const scheme = container.get(`${probe}.httpGet.scheme`);
  if (scheme?.text === 'HTTPS' && !/^(https|h2)$/.test(log.request.protocol ?? ''))
    log.ignore(`${scheme.name} HTTPS`, 'the probe is sent without TLS, as the load is. worker.protocol changes both');
  const name = `${probe}.httpGet.httpHeaders`;
  const headers = container
    .at(name)
    .children.map((header) => [header.get('name')?.text, header.get('value')?.text ?? '']);
  if (headers.length > 0) log.set(container.sectionAt(name), `${section}.headers`, Object.fromEntries(headers));
}

function readGrpcCall(container: ConfigNode, probe: string, section: string, log: ImportLog): void {
  const service = container.get(`${probe}.grpc.service`);
  const port = container.get(`${probe}.grpc.port`);
  const remark = port && `port ${port.text} is taken to be the worker's`;
  const name = service && resolved(service).text;
  log.set(service ?? container.sectionAt(`${probe}.grpc`), `${section}.grpc`, name || true, remark);
}

function readTiming(container: ConfigNode, probe: string, section: string, log: ImportLog): void {
  for (const [name, key] of Object.entries(TIMING))
    readCount(container.get(`${probe}.${name}`), `${section}.${key}`, log, key === 'failures' ? undefined : 's');
}

/** An explicit 0 takes the default. */
function readCount(setting: ImportedValue | undefined, key: string, log: ImportLog, unit?: 's'): void {
  const amount = setting && readAs(setting, 'a whole number', wholeNumber);
  if (setting && amount) log.set(setting, key, unit ? `${amount}${unit}` : amount);
}

interface DeclaredPort {
  readonly name: string;
  readonly number: string | undefined;
}

const portsOf = (container: ConfigNode): DeclaredPort[] =>
  container
    .at('ports')
    .children.filter((port) => (port.peek('protocol')?.text ?? 'TCP') === 'TCP')
    .map((port) => ({ name: port.peek('name')?.text ?? '', number: port.peek('containerPort')?.text }));

function portOfProbe(container: ConfigNode, probe: string): string | undefined {
  const port = (container.peek(`${probe}.httpGet.port`) ?? container.peek(`${probe}.grpc.port`))?.text;
  return portsOf(container).find(({ name }) => name === port)?.number ?? port;
}

/** The port of the manifest that the load's port stands for. A manifest does not say, so this is the likeliest. */
function workerPortOf(container: ConfigNode, { workerPort: stated, protocol }: ImportRequest): string | undefined {
  const declared = portsOf(container);
  const probed = ['readinessProbe', 'livenessProbe', 'startupProbe'].map((probe) => portOfProbe(container, probe));
  const likeliestFirst = [
    ...declared
      .filter(({ name }) => (protocol === 'grpc' ? /grpc/ : /^(http|web)$/).test(name))
      .map(({ number }) => number),
    ...declared.filter(({ name }) => !NOT_THE_WORKERS.test(name)).map(({ number }) => number),
    ...probed,
  ].filter((port) => port !== undefined);
  return likeliestFirst.find((port) => port === stated) ?? likeliestFirst[0];
}
