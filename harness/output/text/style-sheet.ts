import { readFileSync } from 'node:fs';
import { packageFile } from '../../worlds/os/package-files.js';
import { Markup } from '../timeline/markup.js';

/** A style sheet of the harness, on one line. */
export function styleSheet(path: string): Markup {
  const css = readFileSync(packageFile(`harness/${path}`), 'utf8').replace(/\/\*.*?\*\//gs, '');
  return new Markup(css.replace(/\s+/g, ' ').trim());
}
