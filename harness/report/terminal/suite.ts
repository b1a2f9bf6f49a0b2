import { tally } from '../../judge/figures.js';
import { type RunResult, worstVerdict } from '../../judge/result.js';
import { counted } from '../../judge/wording.js';
import { plain } from '../plain-text.js';
import { blocks, SEVERITY_PAINT, table, verdictWord } from './style.js';

const COLUMNS = ['answered', 'rejected', 'dropped', 'restarts'] as const;

export function describeSuite(results: readonly RunResult[]): string {
  const rows = results.map(({ name, verdict, metrics, findings, retried }) => [
    plain(name),
    verdictWord(verdict) + (retried ? ' (retried)' : ''),
    ...COLUMNS.map((metric) => String(metrics[metric])),
    findings.map(({ code, severity }) => SEVERITY_PAINT[severity](code)).join(', '),
  ]);
  const verdicts = results.map(({ verdict }) => verdict);
  const totals = [...tally(verdicts)].map(([verdict, count]) => `${count} ${verdict}`).join(', ');
  return blocks(
    table(['experiment', 'verdict', ...COLUMNS, 'findings'], rows),
    `  ${verdictWord(worstVerdict(verdicts))}  ${counted(results.length, `${results[0]?.world} run`)}: ${totals}`,
  );
}
