import * as z from 'zod';
import { KIND_NAMES, type KindName, kindNamed } from './names.js';
import { schemaOf } from './parse.js';

const INCLUDE = {
  description: 'Files whose settings this one is laid over.',
  type: ['string', 'array'],
  items: { type: 'string' },
};

/** The schemas of all kinds, for editors. */
export function experimentJsonSchema(): object {
  const forKind = (name: KindName): object => {
    const {
      $schema: _,
      properties,
      ...schema
    } = withNothingRequired(z.toJSONSchema(schemaOf(name), { io: 'input', target: 'draft-7' }));
    return Object.fromEntries([
      ['if', { type: 'object', properties: { kind: { const: name } }, required: name === 'http' ? [] : ['kind'] }],
      [
        'then',
        {
          ...schema,
          properties: { ...properties, include: INCLUDE },
          anyOf: [{ required: ['include'] }, { required: kindNamed(name).required }],
        },
      ],
    ]);
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'exitdrill experiment',
    type: 'object',
    properties: { kind: { enum: KIND_NAMES } },
    allOf: KIND_NAMES.map(forKind),
  };
}

/** An included file or a platform may give any key of a mapping. */
function withNothingRequired({ required: _, ...schema }: z.core.JSONSchema.BaseSchema): z.core.JSONSchema.BaseSchema {
  const properties = Object.entries(schema.properties ?? {}).map(([key, inner]) => [
    key,
    typeof inner === 'object' ? withNothingRequired(inner) : inner,
  ]);
  return schema.properties ? { ...schema, properties: Object.fromEntries(properties) } : schema;
}
