/** Puts a Compose service together as Compose does: from what it extends, and from the override file. */

import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Document, isMap, Scalar, visit } from 'yaml';
import type { Variables } from '../../../../core/config/secrets/find.js';
import type { YamlSource } from '../../../../core/config/yaml-source.js';
import { mapDefined } from '../../../../core/primitives/amounts.js';
import { isMapping, valueAt, withoutEntries } from '../../../../core/primitives/key-path.js';
import { displayPath } from '../../text-file.js';
import { ConfigNode, type NodeValue } from '../shared/config-node.js';
import { readDocuments } from '../shared/documents.js';
import { inputError, resolved } from '../shared/import-log.js';
import { expanderOf, variablesOf } from './variables.js';

const DEFAULT_NAME = /^(docker-)?compose\.ya?ml$/;
/** In Compose's order of preference. */
const OVERRIDE_NAMES = ['compose', 'docker-compose'].flatMap((name) => [
  `${name}.override.yml`,
  `${name}.override.yaml`,
]);

/** No YAML text can hold a NUL, so these stand for the tags. */
const RESET = '\0reset';
const OVERRIDE = '\0override';

type Expand = (text: string) => string;

interface ProjectFile {
  readonly file: string;
  readonly expand: Expand;
  readonly variables: Variables;
}

export interface Project {
  /** Each service of the file, of those that Compose merges with it and of those that it includes, built on demand. */
  readonly services: Map<string, () => ConfigNode>;
  /** What the project's env files gave. */
  readonly variables: Readonly<Record<string, string>>;
}

export function projectOf(file: string): Project {
  const variables = variablesOf([join(dirname(file), '.env')], process.env);
  const expand = expanderOf(variables);
  const files = mergedWith(file, variables).flatMap((each) => [
    ...includedBy(each, variables),
    { file: each, expand, variables },
  ]);
  const documents = files.flatMap((each) => documentsOf(each.file).map((document) => ({ ...each, document })));
  const namesIn = (document: YamlSource): string[] => new ConfigNode(document).at('services').keys;
  const build = (name: string): ConfigNode => {
    const parts = documents.filter(({ document }) => namesIn(document).includes(name));
    const source = parts.map((part) => withBase(part.file, part.document, name, part.expand, [])).reduce(mergedSources);
    return new ConfigNode(withoutTags(source), parts[0]?.expand);
  };
  const names = documents.flatMap(({ document }) => namesIn(document));
  const fromFiles = files
    .flatMap((each) => Object.entries(each.variables))
    .flatMap(([name, value]) => (value === undefined || value === process.env[name] ? [] : [[name, value] as const]));
  return {
    services: new Map(names.map((name) => [name, () => build(name)])),
    variables: Object.fromEntries(fromFiles),
  };
}

const documentsOf = (file: string): YamlSource[] => readDocuments(file, markTags);

/** The files of COMPOSE_FILE, if this is one of them. Otherwise the file, and its override file. */
function mergedWith(file: string, { COMPOSE_FILE, COMPOSE_PATH_SEPARATOR = ':' }: Variables): string[] {
  const listed = COMPOSE_FILE?.split(COMPOSE_PATH_SEPARATOR).map((path) => resolve(dirname(file), path));
  if (listed?.includes(file)) return listed;
  const beside = DEFAULT_NAME.test(basename(file)) ? OVERRIDE_NAMES.map((name) => join(dirname(file), name)) : [];
  return [file, ...beside.filter(existsSync).slice(0, 1)];
}

/** An included file has variables of its own, under those of the file that includes it. */
function includedBy(file: string, variables: Variables): ProjectFile[] {
  const pathsOf = (setting: NodeValue | undefined): string[] =>
    (setting?.items ?? (setting ? [setting.text] : [])).map((path) => resolve(dirname(file), path));
  return documentsOf(file).flatMap((document) => {
    const root = new ConfigNode(document, expanderOf(variables));
    return root.at('include').children.flatMap((entry, index) => {
      const isLong = entry.keys.length > 0;
      const files = pathsOf(isLong ? entry.get('path') : root.get(`include.${index}`)).filter(existsSync);
      const envFiles = pathsOf(isLong ? entry.get('env_file') : undefined);
      const ownEnv = files.slice(0, 1).map((first) => join(dirname(first), '.env'));
      const own = variablesOf(envFiles.length > 0 ? envFiles : ownEnv, variables);
      return files.map((each) => ({ file: each, expand: expanderOf(own), variables: own }));
    });
  });
}

function withBase(
  file: string,
  document: YamlSource,
  name: string,
  expand: Expand,
  seen: readonly string[],
): YamlSource {
  const path = ['services', name];
  const own: YamlSource = {
    value: valueAt(document.value, path) ?? {},
    placeOf: (below) => document.placeOf([...path, ...below]),
  };
  const node = new ConfigNode(own, expand);
  const base = node.at('extends').keys.length > 0 ? node.get('extends.service') : node.get('extends');
  if (!base) return own;

  const other = mapDefined(node.at('extends').keys.length > 0 ? node.get('extends.file') : undefined, resolved);
  const baseFile = other ? resolve(dirname(file), other.text) : file;
  const id = `${file}\0${name}`;
  if (seen.includes(id)) throw inputError(base, 'leads back to this service. Remove one of the extends.');
  const baseDocument = (other ? documentsOf(baseFile) : [document]).find(
    ({ value }) => valueAt(value, ['services', base.text]) !== undefined,
  );
  if (!baseDocument) throw inputError(base, `${displayPath(baseFile)} has no service "${base.text}". Check the name.`);
  return mergedSources(withBase(baseFile, baseDocument, base.text, expand, [...seen, id]), own);
}

function mergedSources(below: YamlSource, above: YamlSource): YamlSource {
  return {
    value: mergedValues(below.value, above.value),
    placeOf: (path) =>
      (valueAt(above.value, path) === undefined && valueAt(below.value, path) !== undefined ? below : above).placeOf(
        path,
      ),
  };
}

function mergedValues(below: unknown, above: unknown, key = ''): unknown {
  // `build: .` is short for a mapping.
  const [under, over] = [below, above].map((value) =>
    key === 'build' && typeof value === 'string' && value !== RESET ? { context: value } : value,
  );
  if (key === 'pre_stop' && Array.isArray(under) && Array.isArray(over)) return [...under, ...over];
  if (!isMapping(under) || !isMapping(over) || OVERRIDE in over) return above ?? below;
  const keys = Object.keys({ ...under, ...over });
  return Object.fromEntries(keys.map((each) => [each, mergedValues(under[each], over[each], each)]));
}

function markTags(document: Document.Parsed): void {
  visit(document, {
    Node(_, node) {
      if (node.tag === '!override' && isMap(node)) node.set(OVERRIDE, '');
      return node.tag === '!reset'
        ? Object.assign(new Scalar(RESET), { anchor: 'anchor' in node ? node.anchor : undefined })
        : undefined;
    },
  });
}

function withoutTags({ value, placeOf }: YamlSource): YamlSource {
  return { value: withoutEntries(value, (key, inner) => key === OVERRIDE || inner === RESET), placeOf };
}
