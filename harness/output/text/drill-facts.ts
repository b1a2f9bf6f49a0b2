import type { Drill } from '../../commands/check/drill.js';
import type { Run } from '../../commands/run/attempt.js';
import { formatDuration, pluralise } from '../../core/primitives/format.js';
import { describeWebSockets } from '../../kinds/http/websockets.js';

/** What a drill measured, beside its counts and findings. */
export function drillFacts(drill: Drill, run: Run): string[] {
  const { history } = run;
  const { metrics, ending } = run.result;
  const { stopMs, graceKills, downtimeMs } = metrics;
  const hangUps = history.all('hung-up').filter(({ midway }) => midway).length;
  const reload = history.all('reload-ended').find(({ replaced }) => replaced);
  const facts = [
    ...describeWebSockets(history),
    hangUps && `${pluralise(hangUps, 'client')} hung up`,
    reload && `${pluralise(reload.ended, 'worker')} replaced`,
    ending === 'never-ready' && 'never got ready',
    ...(drill.facts?.(run) ?? []),
    stopMs && `${graceKills ? 'killed after' : 'exited in'} ${formatDuration(stopMs)}`,
    ending === 'complete' && downtimeMs && !drill.omitsDowntime && `down for ${formatDuration(downtimeMs)}`,
  ];
  return facts.filter((fact) => typeof fact === 'string');
}
