import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { exitdrill } from './cli.js';

export const marker = (words, content = '?') => `<!-- exitdrill ${words} -->${content}<!-- /exitdrill -->`;

export async function regenerated(t, text, args = [], files = {}) {
  const dir = t.testdir({ 'lesson.md': text, ...files });
  const outcome = await exitdrill(dir, ['lessons', 'lesson.md', ...args]);
  return { ...outcome, dir, text: readFileSync(join(dir, 'lesson.md'), 'utf8') };
}
