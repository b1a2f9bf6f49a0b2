import { existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, posix, relative, resolve } from 'node:path';
import { isFolder } from '../../../worlds/os/files.js';
import { displayPath } from '../text-file.js';
import { hostPath, isWithin, mountOf } from './container-files.js';
import type { Notes, Origin } from './notes.js';
import type { ComposeService } from './service.js';

/** Turns the container's paths into those of this machine, from the folder in which the command runs. */
export class LocalPaths {
  readonly #service: ComposeService;
  readonly #cwd: string;
  readonly #notes: Notes;

  constructor(service: ComposeService, cwd: string, notes: Notes) {
    this.#service = service;
    this.#cwd = cwd;
    this.#notes = notes;
  }

  text(text: string, origin: Origin): string {
    return text.replace(
      /(?<=^|[\s="']|^(?:file|sqlite\d?):(?:\/\/\/?)?)\/(?!\/)[\w./@+-]+/g,
      (path) => this.#local(path, origin) ?? path,
    );
  }

  program(word: string, origin: Origin): string[] {
    const { files } = this.#service;
    const copied = files.mounts.findLast(
      ({ target }) => /\/s?bin$/.test(posix.dirname(target)) && posix.basename(target) === word,
    );
    const path = copied?.target ?? word;
    if (!path.includes('/')) return [path];
    const local = this.#local(posix.resolve(files.workdir, path), origin) ?? (isAbsolute(path) ? undefined : path);
    // As /usr/local/bin/python is, on another machine.
    if (local === undefined) return [basename(path)];
    const file = resolve(this.#cwd, local);
    if (!existsSync(file))
      this.#notes.add('check', origin, `there is no ${displayPath(file)}. Build it, or change the command.`);
    else if ((statSync(file).mode & 0o111) === 0)
      this.#notes.add('check', origin, `cannot be run yet: chmod +x ${displayPath(file)}`);
    return [local];
  }

  #local(path: string, origin: Origin): string | undefined {
    const { files } = this.#service;
    const inWorkdir = files.workdir !== '/' && isWithin(path, files.workdir);
    const mount = mountOf(files, path);
    // A volume over node_modules only keeps what the image has there.
    if (mount && !mount.source && !/node_modules|venv|vendor/.test(mount.target) && mount.target !== files.workdir)
      return posix.join('{dir}', posix.relative(mount.target, path));
    const host =
      (mount && hostPath(mount, path)) ??
      (inWorkdir ? resolve(this.#cwd, posix.relative(files.workdir, path)) : undefined);
    if (host === undefined) return undefined;
    if (mount?.source && !mount.isCopy && !inWorkdir && isFolder(mount.source))
      this.#notes.add(
        'check',
        origin,
        `leads into ${displayPath(mount.source)}, which a run may then change. {dir} is a folder of the run's own.`,
      );
    const near = relative(this.#cwd, host);
    return near.startsWith('..') ? near : near ? `./${near}` : '.';
  }
}
