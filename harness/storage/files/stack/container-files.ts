/** Where a container's files are on this machine, by its mounts and its Dockerfile's COPY. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { isFolder } from '../../../worlds/os/files.js';
import type { Build } from '../importers/compose/build.js';
import type { Project } from '../importers/compose/project.js';
import type { ConfigNode } from '../importers/shared/config-node.js';
import { wordsOf } from '../importers/shared/start-command.js';
import type { Origin } from './notes.js';
import { taken } from './text.js';

export interface Mount extends Origin {
  readonly target: string;
  /** Absent for a volume, which starts empty. */
  readonly source?: string;
  readonly isCopy?: true;
}

export interface ContainerFiles {
  /** The container's working folder. */
  readonly workdir: string;
  /** A later one hides those before it. */
  readonly mounts: readonly Mount[];
}

export const isWithin = (path: string, folder: string): boolean => !posix.relative(folder, path).startsWith('..');

export function filesOf(service: ConfigNode, name: string, build: Build | undefined, project: Project): ContainerFiles {
  const { workdir, mounts } = ofDockerfile(build);
  const mounted = [...volumesOf(service, name), ...declaredFilesOf(service, name, project)];
  return {
    workdir: posix.resolve(workdir, service.get('working_dir')?.text ?? '.'),
    mounts: [...mounts, ...mounted.toSorted((a, b) => a.target.length - b.target.length)],
  };
}

/** The mount that holds a path of the container. A copy into `/` holds only what its source has. */
export function mountOf({ mounts }: ContainerFiles, path: string): Mount | undefined {
  const holders = mounts.filter(({ target }) => isWithin(path, target));
  const has = (mount: Mount): boolean => !mount.isCopy || existsSync(hostPath(mount, path) ?? '');
  return holders.findLast(has) ?? holders.findLast(({ target }) => target !== '/');
}

export const hostPath = ({ source, target }: Mount, path: string): string | undefined =>
  source && join(source, posix.relative(target, path));

function ofDockerfile(build: Build | undefined): ContainerFiles {
  let workdir = '/';
  const mounts: Mount[] = [];
  for (const { name, text, argv, place, isFromStage } of build?.stage?.instructions ?? []) {
    const words = argv ?? wordsOf(text);
    if (name === 'WORKDIR') workdir = posix.resolve(workdir, words.join(' '));
    if ((name !== 'COPY' && name !== 'ADD') || words.length < 2 || isFromStage) continue;
    const destination = words.at(-1) ?? '';
    for (const word of words.slice(0, -1).filter((each) => !/[*?]|:\/\//.test(each))) {
      const source = join(build?.context ?? '', word);
      const isIntoFolder =
        !isFolder(source) && (/(^|\/)\.?$/.test(destination) || posix.resolve(workdir, destination) === workdir);
      const target = posix.resolve(workdir, destination, isIntoFolder ? basename(word) : '.');
      mounts.push({ key: name, place, source, target, isCopy: true });
    }
  }
  return { workdir, mounts };
}

function volumesOf(service: ConfigNode, name: string): Mount[] {
  service.take('volumes');
  return service.at('volumes').children.map((entry) => {
    const { text, place } = entry.own;
    const [first = '', second] = (
      text?.split(':') ?? ['source', 'target'].map((key) => entry.at(key).own.text ?? '')
    ).map(taken);
    const isBind = second !== undefined && (/^[./~]/.test(first) || entry.at('type').own.text === 'bind');
    const source = isBind ? resolve(dirname(place.source), first.replace(/^~/, homedir)) : undefined;
    return { key: `${name}.volumes`, place, source, target: posix.resolve('/', second ?? first) };
  });
}

function declaredFilesOf(service: ConfigNode, name: string, project: Project): Mount[] {
  return (['secrets', 'configs'] as const).flatMap((section) => {
    service.take(section);
    return service.at(section).children.flatMap((entry) => {
      const declared = entry.own.text ?? entry.at('source').own.text ?? '';
      const source = project.fileOf(section, declared);
      const target = posix.resolve(
        section === 'secrets' ? '/run/secrets' : '/',
        entry.at('target').own.text ?? declared,
      );
      return source ? { key: `${name}.${section}`, place: entry.own.place, source, target } : [];
    });
  });
}
