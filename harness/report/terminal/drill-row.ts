import { group, sum } from 'd3-array';
import type { DrillResult } from '../../check/drill-result.js';
import { DRILLS } from '../../check/drills.js';
import type { FindingCode, KnownFinding } from '../../experiment/names.js';
import type { RunResult } from '../../experiment/result.js';
import type { History } from '../../history/history.js';
import { isUnavailable } from '../../history/status.js';
import type { LossGroup } from '../../judge/loss-group.js';
import { describeWebSockets } from '../../kinds/http/websockets.js';
import { formatDuration, formatNumber, pluralise } from '../../primitives/format.js';
import { colour, hanging, OUTCOME_PAINT, SEVERITY_PAINT, verdictWord } from './style.js';

const NAME_WIDTH = Math.max(...DRILLS.map(({ name }) => name.length));

/** One line for a drill, as soon as it is over. */
export function describeDrill(drill: DrillResult, ignored: readonly FindingCode[]): string {
  const name = drill.written.name.padEnd(NAME_WIDTH);
  if ('skipped' in drill) return hanging(colour.dim(`${name}  skipped`), colour.dim(drill.skipped));
  const { result, history } = drill.run;
  const label = `${name}  ${verdictWord(result.verdict)}${' '.repeat(Math.max(0, 'skipped'.length - result.verdict.length))}`;
  return hanging(label, factsOf(result, drill.findings, ignored, history).join(', '));
}

function factsOf(
  result: RunResult,
  findings: readonly KnownFinding[],
  ignored: readonly FindingCode[],
  history: History,
): string[] {
  const { name, metrics, ending } = result;
  const { answered, stopMs, graceKills, downtimeMs, latencyP50Ms } = metrics;
  const readyMs = history.generations[0]?.readyMs;
  const hangUps = history.all('hung-up').filter(({ midway }) => midway).length;
  const reload = history.all('reload-ended').find(({ replaced }) => replaced);
  const facts = [
    answered && OUTCOME_PAINT.answered(`${formatNumber(answered)} answered`),
    ...lossesOf(result, findings, ignored),
    ...describeWebSockets(history),
    hangUps && `${pluralise(hangUps, 'client')} hung up`,
    reload && `${pluralise(reload.ended, 'worker')} replaced`,
    ending === 'never-ready' && 'never got ready',
    name === 'control' && readyMs && `ready in ${formatDuration(readyMs - (history.generations[0]?.spawnedMs ?? 0))}`,
    name === 'control' && latencyP50Ms && `${formatDuration(latencyP50Ms)} a request`,
    stopMs && `${graceKills ? 'killed after' : 'exited in'} ${formatDuration(stopMs)}`,
    ending === 'complete' && downtimeMs && name !== 'liveness' && `down for ${formatDuration(downtimeMs)}`,
    ...findings.map(({ code, severity }) =>
      ignored.includes(code) ? colour.dim(`${code} (ignored)`) : SEVERITY_PAINT[severity](code),
    ),
  ];
  return facts.filter((fact) => typeof fact === 'string');
}

/** In a drill that passes, every loss comes with the reason why it fails nothing. */
function lossesOf(
  { verdict, losses }: RunResult,
  findings: readonly KnownFinding[],
  ignored: readonly FindingCode[],
): string[] {
  const whyAllowed = findings.some(({ code }) => ignored.includes(code))
    ? 'allowed by --ignore'
    : findings.some(({ severity, code }) => severity === 'warning' && LOSSY_WARNINGS.includes(code))
      ? 'only a warning'
      : 'no sign of a fault in the server';
  const wordsFor = (loss: LossGroup): string =>
    unavoidable(loss) ?? (verdict === 'pass' ? `${loss.outcome} (${whyAllowed})` : loss.outcome);
  return [...group(losses, wordsFor)].map(([words, [first, ...others]]) => {
    const paint = first && !unavoidable(first) ? OUTCOME_PAINT[first.outcome] : colour.dim;
    return paint(`${formatNumber(sum([first, ...others].map((loss) => loss?.count ?? 0)))} ${words}`);
  });
}

const LOSSY_WARNINGS: readonly FindingCode[] = ['second-signal-kills', 'keep-alive-reset', 'websocket-not-closed'];

/** Losses that a correct server has too. */
function unavoidable({ fellTo, cause, stage, status }: LossGroup): string | undefined {
  if (fellTo === 'kill') return 'lost to the kill';
  if (fellTo === 'starting' && cause === 'refused') return 'refused before it listened';
  if (fellTo !== 'stop' && fellTo !== 'down') return undefined;
  if (cause === 'refused') return 'refused once it had closed';
  if (cause === 'refused-stream') return 'refused unbegun, safe to send again';
  if (stage === 'unsent') return 'closed while only half sent';
  if (stage !== undefined) return undefined;
  return isUnavailable(status)
    ? 'turned away while it stopped'
    : cause === 'reset'
      ? 'reset as its listener closed'
      : undefined;
}
