/** The TypeScript types of an experiment, from its JSON schema. */
import { compile, type JSONSchema } from 'json-schema-to-typescript';
import { capitalised } from '../harness/core/primitives/format.js';

const HEAD = `// Made by \`make generated\` from the schemas of the kinds.

/** \`undefined\` counts as absent. \`null\` is a key with no value, which removes what an include or a platform gave. */
type Unset = null | undefined;
type Scalar = string | number | boolean;`;

const LONGEST_INLINE_ENUM = 8;

export async function settingsTypes(schema: object): Promise<string> {
  const definitions = new Definitions();
  const kinds = ((schema as JSONSchema).allOf ?? []).map((kind) => {
    // The `anyOf` of a kind only says which keys are required without an include.
    const { anyOf: _, ...keys } = kind.then;
    const name: string = kind.if.properties.kind.const;
    const shape = definitions.mapping({ ...keys, required: kind.if.required }, [name]);
    return definitions.add(shape, [`${name}Settings`]);
  });
  const declarations = await Promise.all([...definitions.byName].map(([name, shape]) => declare(name, shape)));
  // With no `kind` to go by, tsc explains a mistake by the last member that fits best. So the default kind comes last.
  const union = kinds.toReversed().join(' | ');
  return `${[
    HEAD,
    `/** An experiment, in the keys of its file. */\nexport type ExperimentSettings = ${union};`,
    ...declarations,
  ].join('\n\n')}\n`;
}

async function declare(name: string, shape: JSONSchema): Promise<string> {
  const text = await compile(shape, name, {
    bannerComment: '',
    strictIndexSignatures: true,
    style: { singleQuote: true, printWidth: 120 },
  });
  return text.replace(/\/\*\*\n\s+\* (.*)\n\s+\*\//g, '/** $1 */').trim();
}

/**
 * Gives each distinct shape one name. Shapes refer to each other by `tsType`, since the compiler cannot write a readonly
 * array, and leaves the description off a key that has a `$ref`.
 */
class Definitions {
  readonly byName = new Map<string, JSONSchema>();
  readonly #names = new Map<string, string>();

  /** The name is the shortest end of the path that is still free. */
  add(shape: JSONSchema, path: readonly string[]): string {
    const text = JSON.stringify(shape);
    const known = this.#names.get(text);
    if (known) return known;
    const words = path.map((step) =>
      step
        .split(/[^A-Za-z\d]+/)
        .map(capitalised)
        .join(''),
    );
    const candidates = words.map((_, index) => words.slice(-index - 1).join(''));
    const isFree = (name: string): boolean => !this.byName.has(name) && !['Unset', 'Scalar'].includes(name);
    const name = candidates.find(isFree) ?? `${words.join('')}${this.byName.size}`;
    this.#names.set(text, name);
    this.byName.set(name, shape);
    return name;
  }

  mapping({ properties = {}, required, additionalProperties = true }: JSONSchema, path: readonly string[]): JSONSchema {
    const requiredKeys = Array.isArray(required) ? required : [];
    const keys = Object.entries(properties).map(([key, inner]) => {
      const forms = this.#forms(inner, [...path, key]);
      const unset = requiredKeys.includes(key) ? [] : [{ tsType: 'Unset' }];
      return [key, { anyOf: [...forms, ...unset], description: inner.description }];
    });
    return {
      type: 'object',
      properties: Object.fromEntries(keys),
      required: requiredKeys,
      additionalProperties: additionalProperties && { anyOf: this.#forms(additionalProperties, within(path, 'Value')) },
    };
  }

  /** The members of the union that a schema stands for, without what a type cannot say, such as a range. */
  #forms(schema: JSONSchema | true, path: readonly string[]): JSONSchema[] {
    const anything = [{ tsType: 'unknown' }];
    if (schema === true) return anything;
    const members = schema.anyOf ?? schema.oneOf;
    if (members) return members.flatMap((member) => this.#forms(member, path));
    const values = 'const' in schema ? [schema.const] : schema.enum;
    if (values)
      return [values.length > LONGEST_INLINE_ENUM ? { tsType: this.add({ enum: values }, path) } : { enum: values }];
    const types = [schema.type ?? []].flat();
    if (types.length === 0) return anything;

    const scalars = ['string', 'number', 'boolean'] as const;
    const isScalar = scalars.every((type) => types.includes(type));
    return [
      ...(isScalar ? [{ tsType: 'Scalar' }] : []),
      ...types
        .filter((type) => !isScalar || !scalars.some((scalar) => scalar === type))
        .map((type): JSONSchema => {
          if (type === 'array') return { tsType: `readonly ${this.#item(schema, path)}[]` };
          return type === 'object' ? { tsType: this.#object(schema, path) } : { type };
        }),
    ];
  }

  #object(schema: JSONSchema, path: readonly string[]): string {
    const keys = Object.keys(schema.properties ?? {});
    // A small shape such as { min, max } serves many keys, so its own keys name it best.
    const isSmall = keys.length > 0 && keys.length <= 2;
    return this.add(this.mapping(schema, path), isSmall ? [...path, keys.join('-')] : path);
  }

  #item({ items }: JSONSchema, path: readonly string[]): string {
    const forms = this.#forms(items === undefined || Array.isArray(items) ? true : items, within(path, 'Item'));
    const texts = forms.flatMap(
      ({ tsType, type, enum: values }) =>
        tsType ?? values?.map((value) => JSON.stringify(value)) ?? (type === 'integer' ? 'number' : String(type)),
    );
    return `(${texts.join(' | ')})`;
  }
}

const within = (path: readonly string[], suffix: string): string[] => [...path.slice(0, -1), `${path.at(-1)}${suffix}`];
