import type * as z from 'zod';
import { LIMITS } from '../config/limits.js';
import { BadInputError } from '../primitives/bad-input.js';
import { displayPath, readTextFile } from './text-file.js';

export interface JsonFormat<Value> {
  readonly schema: z.ZodType<Value>;
  /** What such a file is, with its article. */
  readonly noun: string;
  /** The newest that this release reads. */
  readonly version: number;
  readonly fix: string;
}

/** Reads a file that exitdrill stored, and that people and their tools have had in their hands since. */
export function readJsonFile<Value>(file: string, { schema, noun, version, fix }: JsonFormat<Value>): Value {
  const inputError = (message: string): BadInputError =>
    new BadInputError({ place: { source: displayPath(file) }, message });
  const text = readTextFile(file, LIMITS.fileBytes).trim();
  let value: { readonly version?: unknown } | null;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw inputError(`is not valid JSON: ${(error as Error).message}. ${fix}`);
  }
  if (Number(value?.version) > version)
    throw inputError(`has format version ${value?.version}. Upgrade exitdrill to read it.`);
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw inputError(`is not ${noun}: ${issue?.path.join('.')}: ${issue?.message}. ${fix}`);
}
