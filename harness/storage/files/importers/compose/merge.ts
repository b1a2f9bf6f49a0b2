/** Lays one definition of a service over another, by Compose's rules. */

import { type Document, isMap, isSeq, Scalar, visit } from 'yaml';
import type { YamlSource } from '../../../../core/config/yaml-source.js';
import { isMapping, valueAt, withoutEntries } from '../../../../core/primitives/key-path.js';

/** No YAML text can hold a NUL, so these stand for the tags. */
const RESET = '\0reset';
const OVERRIDE = '\0override';

/** Lists to which the upper definition adds. */
const APPENDED: readonly unknown[] = [
  'pre_stop',
  'ports',
  'expose',
  'volumes',
  'env_file',
  'links',
  'secrets',
  'configs',
];
/** Mappings that may be written as a list of `NAME` or `NAME=value`. */
const NAMED: readonly unknown[] = ['environment', 'depends_on', 'networks', 'args'];

const nameAndValue = (item: unknown): [string, string | null] => {
  const [name = '', value = null] = String(item).split(/=(.*)/s, 2);
  return [name, value];
};

const overrides = (value: unknown): boolean =>
  Array.isArray(value) ? value.includes(OVERRIDE) : isMapping(value) && OVERRIDE in value;

export function mergedSources(below: YamlSource, above: YamlSource): YamlSource {
  return {
    value: mergedValues(below.value, above.value),
    placeOf(path) {
      const [key = '', step, ...rest] = path;
      const [under, over] = [below, above].map(({ value }) => longForm(valueAt(value, [key]), key));
      if (typeof step === 'number' && isAppended(under, over, key) && Array.isArray(under))
        return step < under.length ? below.placeOf(path) : above.placeOf([key, step - under.length, ...rest]);
      const has = (value: unknown): boolean => valueAt(value, path.slice(1)) !== undefined;
      const source = !has(over) && has(under) ? below : above;
      const written = valueAt(source.value, [key]);
      const index = Array.isArray(written) ? written.findIndex((item) => nameAndValue(item)[0] === step) : -1;
      return typeof step === 'number' && NAMED.includes(key)
        ? (over === undefined ? below : above).placeOf(path)
        : source.placeOf(index < 0 ? path : [key, index]);
    },
  };
}

function longForm(value: unknown, key: unknown): unknown {
  if (value === RESET || overrides(value)) return value;
  if (typeof value === 'string') return key === 'build' ? { context: value } : key === 'env_file' ? [value] : value;
  return Array.isArray(value) && NAMED.includes(key) ? Object.fromEntries(value.map(nameAndValue)) : value;
}

const isAppended = (under: unknown, over: unknown, key: unknown): boolean =>
  APPENDED.includes(key) && Array.isArray(under) && Array.isArray(over) && !overrides(over);

function mergedValues(below: unknown, above: unknown, key = ''): unknown {
  const [under, over] = [below, above].map((value) => longForm(withoutOverride(value), key));
  if (overrides(above)) return above;
  if (isAppended(under, over, key)) return [under, over].flat();
  if (!isMapping(under) || !isMapping(over)) return above ?? below;
  const keys = Object.keys({ ...under, ...over });
  return Object.fromEntries(keys.map((each) => [each, mergedValues(under[each], over[each], each)]));
}

export function markTags(document: Document.Parsed): void {
  visit(document, {
    Node(_, node) {
      if (node.tag === '!override' && isMap(node)) node.set(OVERRIDE, '');
      if (node.tag === '!override' && isSeq(node)) node.add(new Scalar(OVERRIDE));
      return node.tag === '!reset'
        ? Object.assign(new Scalar(RESET), { anchor: 'anchor' in node ? node.anchor : undefined })
        : undefined;
    },
  });
}

function withoutOverride(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => item !== OVERRIDE);
  return isMapping(value) ? Object.fromEntries(Object.entries(value).filter(([key]) => key !== OVERRIDE)) : value;
}

function unmarked(value: unknown): unknown {
  const own = withoutOverride(value);
  return isMapping(own) ? Object.fromEntries(Object.entries(own).map(([key, inner]) => [key, unmarked(inner)])) : own;
}

export function withoutTags({ value, placeOf }: YamlSource): YamlSource {
  return { value: withoutEntries(unmarked(value), (_, inner) => inner === RESET), placeOf };
}
