import { group, sum } from 'd3-array';
import type { Outcome } from '../../core/history/request-table.js';
import { isUnavailable } from '../../core/history/status.js';
import { formatNumber } from '../../core/primitives/format.js';
import type { LossGroup } from '../../judge/loss-group.js';
import type { FindingCode, KnownFinding } from '../../kinds/experiment/names.js';
import type { RunResult } from '../../kinds/experiment/result.js';

/** In a drill that passes, every loss comes with the reason why it fails nothing. One that a correct server has too has no `look`. */
export function drillLosses(
  { verdict, losses }: RunResult,
  findings: readonly KnownFinding[],
  ignored: readonly FindingCode[],
): { readonly text: string; readonly look?: Outcome }[] {
  const whyAllowed = findings.some(({ code }) => ignored.includes(code))
    ? 'allowed by --ignore'
    : findings.some(({ acceptedBy }) => acceptedBy === 'baseline')
      ? 'accepted'
      : findings.some(({ severity, code }) => severity === 'warning' && LOSSY_WARNINGS.includes(code))
        ? 'only a warning'
        : undefined;
  const wordsFor = (loss: LossGroup): string =>
    unavoidable(loss) ?? (verdict === 'pass' ? `${loss.outcome} (${whyAllowed ?? whyFair(loss)})` : loss.outcome);
  return [...group(losses, wordsFor)].map(([words, [first, ...others]]) => {
    const count = sum([first, ...others], (loss) => loss?.count);
    return { text: `${formatNumber(count)} ${words}`, look: first && !unavoidable(first) ? first.outcome : undefined };
  });
}

const whyFair = ({ stage, fellTo }: LossGroup): string =>
  fellTo === 'service-back'
    ? 'while it recovered'
    : stage === 'queued'
      ? 'still unread at the signal'
      : 'no sign of a fault in the server';

const LOSSY_WARNINGS: readonly FindingCode[] = ['second-signal-kills', 'keep-alive-reset', 'websocket-not-closed'];

/** Losses that a correct server has too. */
function unavoidable({ fellTo, cause, stage, status, service }: LossGroup): string | undefined {
  if (service !== undefined && fellTo !== 'service-back')
    return `${cause === 'timeout' ? 'timed out' : 'failed'} without ${service}`;
  if (fellTo === 'kill') return 'lost to the kill';
  if (fellTo === 'starting' && cause === 'refused') return 'refused before it listened';
  if (fellTo !== 'stop' && fellTo !== 'down') return undefined;
  if (cause === 'refused') return 'refused once it had closed';
  if (cause === 'refused-stream') return 'refused before any work, so safe to send again';
  if (stage === 'unsent' && cause) return 'closed while only half sent';
  if (stage !== undefined && stage !== 'unsent') return undefined;
  return isUnavailable(status)
    ? 'turned away while it stopped'
    : cause === 'reset'
      ? 'reset as its listener closed'
      : undefined;
}
