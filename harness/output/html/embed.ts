/** What makes a page one self-contained file. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packageFile } from '../../worlds/os/package-files.js';
import { Markup, markup } from '../timeline/markup.js';

/** A script that the build has bundled from web/. */
export const bundled = (name: string): string => readFileSync(packageFile(`dist/bin/pages/${name}.js`), 'utf8');

/** The start of a page's head. Its policy allows this one script, and nothing from the network. */
export function headFor(script: string, ...allowed: string[]): Markup {
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = [
    "default-src 'none'",
    "style-src 'unsafe-inline'",
    'img-src data:',
    `script-src 'sha256-${hash}'`,
    ...allowed,
  ];
  return markup`<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}"><link rel="icon" href="data:,">`;
}

export function jsonScript(data: unknown): Markup {
  return markup`<script type="application/json">${new Markup(JSON.stringify(data).replaceAll('<', '\\u003c'))}</script>`;
}
