import { isMapping } from './key-path.js';

/** The lines of a text. A JSON document gives one for each value of an object, and for each item of a list. */
export function recordsIn(text: string): string[] {
  const lines = text.split(/\r?\n/).filter((line) => line !== '');
  // A whole line with a flat object may be the first of many, and must read the same once the others have come.
  const isOneRecord = lines.length === 1 && text.endsWith('\n') && !text.includes('[');
  try {
    return /^\s*[[{]/.test(text) && !isOneRecord ? flattened(JSON.parse(text), '') : lines;
  } catch {
    return lines;
  }
}

function flattened(value: unknown, path: string): string[] {
  if (isMapping(value)) return Object.entries(value).flatMap(([key, each]) => flattened(each, `${path}${key}: `));
  return (Array.isArray(value) ? value : [value]).map((each) => path + JSON.stringify(each));
}
