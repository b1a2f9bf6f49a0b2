import { formatDuration, formatNumber } from '../../core/primitives/format.js';
import type { Judgement } from '../../kinds/experiment/result.js';
import { RUN_FILES } from '../../storage/store/run-folder.js';
import { lostWriteRows, rejectionLines, uncomparedOutput } from '../text/evidence.js';
import { sanitise } from '../timeline/sanitise.js';
import { colour, hanging, paragraph } from './style.js';

const MOST_WRITES_SHOWN = 3;

export function describeRejections(result: Judgement): string[] {
  const lines = rejectionLines(result).map(([label, body]) =>
    hanging(colour.yellow(sanitise(label)), sanitise(body), 4),
  );
  return lines.length > 0 ? [paragraph(colour.dim('Rejected responses began with:')), ...lines] : [];
}

const INVARIANT_PAINT = { held: colour.green, broken: colour.red, unknown: colour.yellow } as const;

/** What was seen of one that did not hold is in the finding, or in the verdict's reason. */
export function describeInvariants({ invariants = [] }: Judgement): string[] {
  const width = Math.max(...invariants.map(({ outcome }) => outcome.length));
  const lines = invariants.map((invariant) => {
    const { name, outcome } = invariant;
    return hanging(INVARIANT_PAINT[outcome](outcome.padEnd(width)), sanitise(name + uncomparedOutput(invariant)), 4);
  });
  return lines.length > 0 ? [paragraph(colour.dim('Invariants:')), ...lines] : [];
}

export function describeLostWrites(result: Judgement): string[] {
  const rows = lostWriteRows(result).slice(0, MOST_WRITES_SHOWN);
  const more = (result.metrics.writesLost ?? 0) - rows.length;
  if (rows.length === 0) return [];
  return [
    paragraph(colour.dim('Lost writes:')),
    ...rows.map(({ id, answeredMs, lost }) =>
      hanging(String(id), `answered at ${formatDuration(Number(answeredMs))}; lost ${lost}`, 4),
    ),
    ...(more > 0
      ? [paragraph(colour.dim(`${formatNumber(more)} more are in ${RUN_FILES.losses}, in the run's folder.`), 4)]
      : []),
  ];
}
