/** Keeps, resets and reads the files of a run. Nothing outside the scratch folder is ever changed. */

import { lstatSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, utimesSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { execaSync } from 'execa';
import { problemAt } from '../../../core/config/problems.js';
import { BadInputError } from '../../../core/primitives/bad-input.js';
import type { KeyPath } from '../../../core/primitives/key-path.js';
import type { Contents, Data } from '../../../core/world/data.js';
import type { WorldSpec } from '../../../core/world/spec.js';
import { dataFolderOf } from '../data-folder.js';
import { presetsOfRun } from '../launch.js';
import { isOurs } from '../trace/data-paths.js';
import { asBytes, asLatin1, DiskProblem, readListing, statsBelow } from '../trace/listing.js';
import { ContentReader } from './content-reader.js';

const isNotOurs = (name: string): boolean => !isOurs(name);

export class RunData implements Data {
  readonly #spec: WorldSpec;
  readonly #scratchDir: string;
  readonly #dataDir: string;
  readonly #keptDir: string;
  readonly #reader: ContentReader;

  constructor(spec: WorldSpec, scratchDir: string) {
    [this.#spec, this.#scratchDir] = [spec, scratchDir];
    this.#dataDir = dataFolderOf(spec, scratchDir).kept;
    this.#keptDir = join(scratchDir, '.exitdrill-kept');
    this.#reader = new ContentReader(join(scratchDir, '.exitdrill-read'));
  }

  /** A symlink is copied as what it leads to, so that nothing is written through it. */
  bringIn(path: string): void {
    const from = resolve(this.#spec.dir, this.#spec.worker.cwd, path);
    if (!lstatSync(from, { throwIfNoEntry: false })) this.#refuse(['input'], `${from} does not exist. Check the path.`);
    if (join(realpathSync(this.#scratchDir), '/').startsWith(join(realpathSync(from), '/')))
      this.#refuse(['input'], `${from} holds the temporary folder, where its copy would go. Name only the input.`);
    this.#copy(['input'], '-pRL', [from], this.#scratchDir);
    // The command must be able to move or remove its copy, and so must the next round.
    execaSync('chmod', ['-R', 'u+w', this.#scratchDir]);
  }

  keep(): void {
    mkdirSync(this.#dataDir, { recursive: true });
    mkdirSync(this.#keptDir);
    this.#copy(['worker', 'data'], '-a', this.#state(), this.#keptDir);
  }

  reset(): void {
    const state = this.#state();
    // What a read-only folder holds cannot be removed.
    if (state.length > 0)
      execaSync('find', [...state, '-type', 'd', '!', '-perm', '-700', '-exec', 'chmod', 'u+rwx', '{}', ';']);
    for (const path of state) rmSync(path, { recursive: true, force: true });
    const kept = readdirSync(this.#keptDir).map((name) => join(this.#keptDir, name));
    this.#copy(['worker', 'data'], '-a', kept, this.#scratchDir);
  }

  restoreTimes(): void {
    const [now, kept] = [this.#dataDir, join(this.#keptDir, relative(this.#scratchDir, this.#dataDir))].map(asLatin1);
    const before = statsBelow(kept as string, isNotOurs);
    for (const [path, stats] of statsBelow(now as string, isNotOurs)) {
      const old = before.get(path);
      if (!stats.isFile() || !old?.isFile() || old.size !== stats.size) continue;
      const file = asBytes(`${now}/${path}`);
      if (readFileSync(file).equals(readFileSync(asBytes(`${kept}/${path}`)))) utimesSync(file, old.atime, old.mtime);
    }
  }

  read(): Contents {
    try {
      return this.#reader.read(readListing(asLatin1(this.#dataDir), isNotOurs));
    } catch (error) {
      if (!(error instanceof DiskProblem)) throw error;
      return this.#refuse(['worker', 'data'], `cannot be compared: ${error.message}.`);
    }
  }

  /** What a round can change, at the top of the scratch folder. */
  #state(): string[] {
    const ofServices = presetsOfRun(this.#spec, this.#scratchDir).map(({ instance }) => instance.dir);
    return readdirSync(this.#scratchDir).flatMap((name) => {
      const path = join(this.#scratchDir, name);
      return isNotOurs(name) || path === this.#dataDir || ofServices.includes(path) ? path : [];
    });
  }

  /** Node's own copy keeps neither owners nor hard links. */
  #copy(key: KeyPath, flags: string, paths: readonly string[], folder: string): void {
    if (paths.length === 0) return;
    const { failed, stderr } = execaSync('cp', [flags, '--', ...paths, folder], { reject: false });
    if (failed) this.#refuse(key, `could not be copied (${stderr.split('\n')[0]}).`);
  }

  #refuse(key: KeyPath, message: string): never {
    throw new BadInputError(problemAt(this.#spec, key, message));
  }
}
