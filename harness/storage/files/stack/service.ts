/** Reads what `init` needs to know of each service of a Compose project. */

import type { PresetName } from '../../../engine/services/presets/index.js';
import { type Build, buildOf, startOf } from '../importers/compose/build.js';
import type { Project } from '../importers/compose/project.js';
import type { ConfigNode } from '../importers/shared/config-node.js';
import type { ContainerStart } from '../importers/shared/container-start.js';
import { type ContainerFiles, filesOf } from './container-files.js';
import { environmentOf, type Variable } from './environment.js';
import { presetOfImage, storePortOf } from './known-images.js';
import { Notes, type Origin } from './notes.js';

export interface ComposeService extends Origin {
  readonly name: string;
  readonly node: ConfigNode;
  /** The image that it runs, or builds on. */
  readonly base: string;
  /** The name that Compose gives its image, if the file gives none. */
  readonly builtImage: string;
  readonly build?: Build;
  readonly start: ContainerStart;
  readonly preset?: PresetName;
  /** The names under which the others reach it. */
  readonly hosts: readonly string[];
  /** Those of the container, the likeliest to be its main one first. */
  readonly ports: readonly number[];
  readonly env: readonly Variable[];
  readonly files: ContainerFiles;
  readonly dependsOn: readonly Dependency[];
  /** Told only if the service is taken. */
  readonly notes: Notes;
}

interface Dependency extends Origin {
  readonly name: string;
  /** It must have run to its end. */
  readonly completes?: boolean;
  readonly alias?: string;
}

/** Of Node, Python, Java, Go and Ruby. */
const DEBUGGER_PORTS = [9229, 9230, 5858, 5678, 5005, 2345, 1234];

export function servicesOf(project: Project): ComposeService[] {
  const nodes = [...project.services].map(([name, read]) => {
    const node = read();
    return { name, node, build: buildOf(node), dependsOn: dependenciesOf(node, name) };
  });
  const links = nodes.flatMap(({ dependsOn }) => dependsOn);
  return nodes.map(({ name, node, build: own, dependsOn }) => {
    const image = node.get('image')?.text;
    // A service may run the image that another one builds.
    const build = own ?? nodes.find((other) => image && other.build && other.node.peek('image')?.text === image)?.build;
    const start = startOf(node, build?.stage);
    const base = start.base ?? '';
    const notes = new Notes();
    return {
      name,
      key: name,
      place: node.own.place,
      node,
      base,
      builtImage: `${project.name}-${name.toLowerCase()}`,
      build,
      start,
      preset: presetOfImage(base),
      hosts: [name, ...aliasesOf(node), ...links.flatMap((link) => (link.name === name && link.alias) || [])],
      ports: portsOf(node, base, build),
      env: environmentOf(node, name, build?.stage, { ...project.variables, ...process.env }, notes),
      files: filesOf(node, name, build, project),
      dependsOn,
      notes,
    };
  });
}

export const variableOf = ({ env }: ComposeService, ...names: string[]): string | undefined =>
  env.find(({ name }) => names.includes(name))?.text;

export function originOf({ name, node }: ComposeService, key: string): Origin {
  return { key: `${name}.${key}`, place: node.at(key).own.place };
}

function dependenciesOf(node: ConfigNode, service: string): Dependency[] {
  return ['depends_on', 'links'].flatMap((section) => {
    node.take(section);
    const { keys, children } = node.at(section);
    return children.map((child, index) => {
      const [name = '', alias] = (keys[index] ?? child.own.text ?? '').split(':');
      const completes = keys.length > 0 && child.at('condition').own.text === 'service_completed_successfully';
      return { name, alias, completes, key: `${service}.${section}`, place: child.own.place };
    });
  });
}

function aliasesOf(node: ConfigNode): string[] {
  node.take('networks');
  const ofNetworks = node.at('networks').children.flatMap((network) => network.at('aliases').children);
  const own = ['container_name', 'hostname'].flatMap((key) => node.get(key)?.text ?? []);
  return [...own, ...ofNetworks.flatMap(({ own: { text } }) => text ?? [])];
}

function portsOf(node: ConfigNode, base: string, build: Build | undefined): number[] {
  const listed = ['ports', 'expose'].flatMap((key) => {
    node.take(key);
    return node.at(key).children.map((entry) => entry.own.text ?? entry.at('target').own.text ?? '');
  });
  const exposed = build?.stage?.instructions.flatMap(({ name, text }) => (name === 'EXPOSE' ? text.split(' ') : []));
  const written = [...listed, ...(exposed ?? [])].flatMap(
    (text) => /(?:^|:)(\d+)(?:-\d+)?(?:\/tcp)?$/.exec(text)?.[1] ?? [],
  );
  const ports = [storePortOf(base) ?? [], written.map(Number)].flat();
  return [...new Set(ports)].toSorted(
    (a, b) => Number(DEBUGGER_PORTS.includes(a)) - Number(DEBUGGER_PORTS.includes(b)),
  );
}
