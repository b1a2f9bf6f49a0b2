import type { Diff } from '../../commands/run/diff.js';
import type { Rejudged } from '../../commands/run/rejudge.js';
import { displayPath } from '../../storage/files/text-file.js';
import { sanitise } from '../timeline/sanitise.js';
import { describeExits } from './exits.js';
import { DIRECTION_PAINT, heading } from './run.js';
import { blocks, colour, paragraph, verdictWord } from './style.js';
import { table } from './table.js';
import { drawTimeline } from './timeline.js';

export function describeDiff(a: Rejudged, b: Rejudged, { settings, metrics, findings }: Diff): string {
  const side = (letter: string, { result, recorded }: Rejudged): string =>
    blocks(
      [
        `${colour.bold(letter)} ${heading(result)}  ${verdictWord(result.verdict)}${result.partial ? ' (partial)' : ''}`,
        `  ${colour.dim(sanitise(displayPath(result.dir)))}`,
      ],
      recorded && drawTimeline(recorded.experiment, recorded.history),
      paragraph(sanitise(result.summary)),
      describeExits(result),
    );
  const cell = (value: unknown): string => sanitise(String(value ?? '-'));
  const rows = [
    ...settings.map((change) => [sanitise(change.key), cell(change.a), cell(change.b), colour.dim('setting')]),
    ...metrics.map(({ metric, direction, ...values }) => [
      sanitise(metric),
      cell(values.a),
      cell(values.b),
      direction === 'noise' ? colour.dim('about the same') : DIRECTION_PAINT[direction](direction),
    ]),
    ...findings.gone.map((code) => [code, 'found', '-', colour.green('gone')]),
    ...findings.new.map((code) => [code, '-', 'found', colour.red('new')]),
  ];
  return blocks(
    side('A', a),
    side('B', b),
    rows.length > 0 ? table(['', 'A', 'B', ''], rows) : paragraph('They differ in no setting, metric or finding.'),
  );
}
