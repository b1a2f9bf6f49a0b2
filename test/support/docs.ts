import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './cli.js';

export const read = (path) => readFileSync(join(ROOT, path), 'utf8');

export const pages = [
  'README.md',
  'fixtures/servers/README.md',
  'fixtures/job-service/README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true })
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
];

/** The text of every fenced block in that language. */
export const samples = (language, ofPages = pages) =>
  ofPages.flatMap((page) =>
    [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, text]) => text),
  );
