import { dequal } from 'dequal';
import * as z from 'zod';
import { isMapping } from '../core/primitives/key-path.js';
import { memoise } from '../core/primitives/memoise.js';
import type { JudgedExperiment } from './judged-experiment.js';

type Schema = z.core.$ZodType;

const asJson = (value: unknown): Record<string, unknown> => JSON.parse(JSON.stringify(value ?? {}));

/** The shortest form of the settings that shape a run: a key is at its default if the schema gives the same result without it. */
export const withoutDefaults = memoise(({ schema, settings }: JudgedExperiment): Readonly<Record<string, unknown>> => {
  const short = asJson({ ...settings, description: undefined, expect: undefined });
  removeDefaults(short, schema);
  return short;
});

/**
 * The defaults of a list's item or a record's value do not depend on what surrounds it, so each is parsed by itself.
 * Only the fixed keys of the schema cost a parse of the whole, which keeps the time linear.
 */
function removeDefaults(root: unknown, rootSchema: Schema): void {
  if (typeof root !== 'object') return;
  const full = asJson(root);

  const visit = (node: unknown, schema: Schema | undefined): void => {
    const forms = schema ? formsOf(schema) : [];
    if (Array.isArray(node)) {
      const list = forms.find((form) => form instanceof z.ZodArray);
      for (const item of node) list ? removeDefaults(item, list.element) : visit(item, undefined);
    }
    if (!isMapping(node)) return;
    const record = forms.find((form) => form instanceof z.ZodRecord);
    if (record) {
      for (const value of Object.values(node)) removeDefaults(value, record.valueType);
      return;
    }
    const shape = forms.find((form) => form instanceof z.ZodObject)?.shape;
    // A mapping with no schema of its own is data, such as a `json` body.
    if (!shape) return;
    // Remove each key, and put it back unless it was a default. This keeps the keys' order.
    for (const [key, value] of Object.entries(node)) {
      delete node[key];
      const parsed = z.safeParse(rootSchema, root);
      if (parsed.success && dequal(asJson(parsed.data), full)) continue;
      node[key] = value;
      visit(value, shape[key]);
    }
  };
  visit(root, rootSchema);
}

/** The schemas inside the wrappers, pipes and unions. */
function formsOf(schema: Schema): Schema[] {
  if (schema instanceof z.ZodPipe) return [schema.in, schema.out].flatMap(formsOf);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap(formsOf);
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodPrefault)
    return formsOf(schema.unwrap());
  return [schema];
}
