import type { GenerationRecord, History } from '../../../core/history/history.js';
import { formatDuration, formatList } from '../../../core/primitives/format.js';
import { limitRanOut } from '../../../judge/waiting.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { finalSurvey } from '../../shared/process/findings/shared/surveys.js';
import { andSaid, lineAboutPort, startFailed } from './shared/first-start.js';

export const aliveButNotServing: ProcessRule = {
  severity: 'error',
  title: 'The worker finds its port taken, and lives on without it',
  cause: 'The error of the bind is only logged, or ends only one thread, or the worker takes another port.',
  fix: 'Exit with an error if the port cannot be bound, so that the supervisor starts the worker again.',
  detail:
    'Found when a worker that started while its port was held neither exits nor listens there, within worker.ready.timeout ' +
    'of the port being free. A supervisor sees a running process, and does nothing.',
  fixIn: {
    Java: 'Tomcat lives on with no connector, unless it has -Dorg.apache.catalina.startup.EXIT_ON_INIT_FAILURE=true.',
    Node: "Remove the server's 'error' listener and any 'uncaughtException' handler that swallows it, or call process.exit(1) there.",
  },
  hides: { 'crash-loop': 'symptom' },
  margin({ history }) {
    const { freeMs } = withoutPort(history) ?? {};
    return freeMs === undefined ? undefined : limitRanOut(freeMs, history.endMs, 'after the port was free');
  },
  detect({ history }) {
    const { worker, freeMs = 0 } = withoutPort(history) ?? {};
    if (!worker) return undefined;
    const others = finalSurvey(history)?.otherPorts ?? [];
    const instead = others.length > 0 ? `, but on ${formatList(others.map(String))}` : '';
    return `The worker started while its port was taken${andSaid(lineAboutPort(worker, history))}. ${formatDuration(history.endMs - freeMs)} after the port was free, it was still running, and did not listen there${instead}.`;
  },
};

function withoutPort(history: History): { worker: GenerationRecord; freeMs: number } | undefined {
  const [[released], [worker]] = [history.all('port-released'), history.generations];
  const livesOn = worker && !worker.exit && worker.listeningMs === undefined;
  return released && livesOn && startFailed(history) ? { worker, freeMs: released.atMs } : undefined;
}
