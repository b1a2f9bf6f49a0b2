import { mapDefined } from '../../../../core/primitives/amounts.js';
import type { ConfigNode } from '../shared/config-node.js';
import type { ImportLog } from '../shared/import-log.js';
import { wholeNumber } from '../shared/values.js';

/** These replace one pod at a time, and stop the old one first. */
const ONE_AT_A_TIME = ['StatefulSet', 'DaemonSet'];

export function readStrategy(workload: ConfigNode, log: ImportLog): void {
  const kind = workload.get('kind');
  const isOneAtATime = ONE_AT_A_TIME.includes(kind?.text ?? '');
  const key = isOneAtATime ? 'spec.updateStrategy' : 'spec.strategy';
  const type = workload.get(`${key}.type`);
  if (type?.text === 'Recreate') log.set(type, 'deploy.strategy', 'recreate');
  else if (type && type.text !== 'RollingUpdate') log.notImitated([`${type.name} ${type.text}`]);
  log.notImitated(['canary', 'blueGreen', 'rollingUpdate.partition'].map((name) => workload.take(`${key}.${name}`)));

  for (const [name, ourKey, ofOneAtATime] of [
    ['maxSurge', 'deploy.surge', 0],
    ['maxUnavailable', 'deploy.unavailable', 1],
  ] as const) {
    const setting = workload.get(`${key}.rollingUpdate.${name}`);
    const read = (text: string): unknown => (/^\d+%$/.test(text) ? text : wholeNumber(text));
    log.setParsed(setting, ourKey, 'a whole number, or a percentage', read);
    if (!setting && kind && isOneAtATime) log.set(kind, ourKey, ofOneAtATime);
  }
  log.setParsed(workload.get('spec.minReadySeconds'), 'deploy.minReady', 'a whole number of seconds', (text) =>
    mapDefined(wholeNumber(text), (seconds) => `${seconds}s`),
  );
}
