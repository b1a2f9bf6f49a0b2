import type { Imported } from '../../kinds/experiment/imported.js';
import { importLines } from '../text/import-lines.js';
import { sanitise } from '../timeline/sanitise.js';
import { colour, hanging, paragraph } from './style.js';

export function describeImport(imported: Imported): string {
  const { file, profile, service } = imported;
  const lines = importLines(imported).map(([label, text], index, all) =>
    hanging(
      colour.dim((label === all[index - 1]?.[0] ? '' : label).padEnd(9)),
      label === 'taken' ? sanitise(text) : colour.dim(sanitise(text)),
      4,
    ),
  );
  return [paragraph(sanitise(`From ${file} (${profile}, ${service}):`)), ...lines].join('\n');
}
