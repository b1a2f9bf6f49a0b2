/** Puts a Compose service together as Compose does: from what it extends, and from the override file. */

import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Variables } from '../../../../core/config/secrets/find.js';
import type { YamlSource } from '../../../../core/config/yaml-source.js';
import { mapDefined } from '../../../../core/primitives/amounts.js';
import { valueAt } from '../../../../core/primitives/key-path.js';
import { displayPath } from '../../text-file.js';
import { ConfigNode, type NodeValue } from '../shared/config-node.js';
import { readDocuments } from '../shared/documents.js';
import { inputError, resolved } from '../shared/import-log.js';
import { markTags, mergedSources, withoutTags } from './merge.js';
import { expanderOf, variablesOf } from './variables.js';

const DEFAULT_NAME = /^(docker-)?compose\.ya?ml$/;
/** In Compose's order of preference. */
const OVERRIDE_NAMES = ['compose', 'docker-compose'].flatMap((name) => [
  `${name}.override.yml`,
  `${name}.override.yaml`,
]);

type Expand = (text: string) => string;

interface ProjectFile {
  readonly file: string;
  readonly variables: Variables;
}

export interface Project {
  /** What the names of its built images begin with. */
  readonly name: string;
  /** Each service of the file, of those that Compose merges with it and of those that it includes, built on demand. */
  readonly services: Map<string, () => ConfigNode>;
  /** What the project's env files gave. */
  readonly variables: Readonly<Record<string, string>>;
  /** The file that holds a secret or a config. */
  fileOf(section: 'secrets' | 'configs', name: string): string | undefined;
}

/** `unset` gives what stands for a variable with no value in a service. */
export function projectOf(file: string, unset?: (name: string) => string): Project {
  const variables = variablesOf([join(dirname(file), '.env')], process.env);
  const files = mergedWith(file, variables).flatMap((each) => [
    ...includedBy(each, variables),
    { file: each, variables },
  ]);
  const documents = files.flatMap((each) => documentsOf(each.file).map((document) => ({ ...each, document })));
  const namesIn = (document: YamlSource): string[] => new ConfigNode(document).at('services').keys;
  const build = (name: string): ConfigNode => {
    const parts = documents.filter(({ document }) => namesIn(document).includes(name));
    const source = parts
      .map((part) => withBase(part.file, part.document, name, expanderOf(part.variables), []))
      .reduce(mergedSources);
    return new ConfigNode(withoutTags(source), expanderOf(parts[0]?.variables ?? variables, unset));
  };
  const names = documents.flatMap(({ document }) => namesIn(document));
  const fromFiles = files
    .flatMap((each) => Object.entries(each.variables))
    .flatMap(([name, value]) => (value === undefined || value === process.env[name] ? [] : [[name, value] as const]));
  const named = documents.flatMap(
    (each) => new ConfigNode(each.document, expanderOf(variables)).at('name').own.text ?? [],
  );
  return {
    name: (variables.COMPOSE_PROJECT_NAME ?? named.at(-1) ?? basename(dirname(file)))
      .toLowerCase()
      .replace(/^[^a-z\d]+|[^\w-]/g, ''),
    services: new Map(names.map((name) => [name, () => build(name)])),
    variables: Object.fromEntries(fromFiles),
    fileOf: (section, name) =>
      documents
        .flatMap((each) => {
          const declared = new ConfigNode(each.document, expanderOf(each.variables)).at(section);
          const path = declared.children[declared.keys.indexOf(name)]?.peek('file');
          return path ? resolve(dirname(each.file), path.text) : [];
        })
        .at(-1),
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
      return files.map((each) => ({ file: each, variables: own }));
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
