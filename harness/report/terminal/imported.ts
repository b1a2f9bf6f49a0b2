import type { Imported } from '../../experiment/platforms/notes.js';
import { importLines } from '../import-lines.js';
import { plain } from '../plain-text.js';
import { colour, hanging, paragraph } from './style.js';

export function describeImport(imported: Imported): string {
  const { file, profile, service } = imported;
  const lines = importLines(imported).map(([label, text], index, all) =>
    hanging(
      colour.dim((label === all[index - 1]?.[0] ? '' : label).padEnd(9)),
      label === 'taken' ? plain(text) : colour.dim(plain(text)),
      4,
    ),
  );
  return [paragraph(plain(`From ${file} (${profile}, ${service}):`)), ...lines].join('\n');
}
