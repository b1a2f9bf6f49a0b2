import type * as z from 'zod';
import { fileError, readTextFile } from './text-file.js';

export interface JsonFormat<Value> {
  readonly schema: z.ZodType<Value>;
  /** The kind of file, with its article, such as "a baseline". */
  readonly noun: string;
  /** The newest format version that this release reads. */
  readonly version: number;
  readonly fix: string;
}

/** Reads and validates a file that exitdrill stored, since users and tools may have changed it. */
export function readJsonFile<Value>(file: string, { schema, noun, version, fix }: JsonFormat<Value>): Value {
  const text = readTextFile(file);
  const marker = text.split('\n').findIndex((line) => /^(<{7}|={7}|>{7})/.test(line));
  if (marker >= 0)
    throw fileError(file, `has the marker of a merge conflict on line ${marker + 1}. Resolve the conflict.`);
  let value: { readonly version?: unknown } | null;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // V8 quotes the text around the fault, line breaks included.
    const cause = (error as Error).message.replace(/, (\.{3})?".*/s, '').replace(/\s+/g, ' ');
    throw fileError(file, `is not valid JSON: ${cause}. ${fix}`);
  }
  if (Number(value?.version) > version)
    throw fileError(file, `has format version ${value?.version}. Upgrade exitdrill to read it.`);
  const parsed = schema.safeParse(value, { error: describeIssue });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw fileError(file, `is not ${noun}: ${issue?.path.join('.') || 'its content'} ${issue?.message}. ${fix}`);
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  null: 'null',
  boolean: 'true, false',
  object: 'an object',
  record: 'an object',
  array: 'a list',
  tuple: 'a list',
};

function describeIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return 'is missing';
  if (issue.code === 'invalid_value') return `must be ${issue.values.join(' or ')}`;
  if (issue.code === 'too_big') return `must have at most ${issue.maximum} items`;
  if (issue.code === 'too_small') return `must have at least ${issue.minimum} items`;
  const types = (issue.code === 'invalid_union' ? issue.errors.flat() : [issue]).flatMap((each) =>
    each.code === 'invalid_type' ? (TYPE_NAMES[each.expected] ?? `a ${each.expected}`) : [],
  );
  return types.length > 0 ? `must be ${types.join(', ').replace(/, (?=[^,]*$)/, ' or ')}` : 'has the wrong format';
}
