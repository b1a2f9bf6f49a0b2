import { closeSync, type FSWatcher, openSync, readFileSync, rmSync, watch } from 'node:fs';

const LONGEST_KEY = 200;

/** The file in which the worker logs its side effects, one `done KEY` a line. It outlives every generation. */
export class EffectsFile {
  readonly #path: string;
  readonly #fd: number;
  readonly #watcher: FSWatcher;
  readonly #done: (key: string) => void;
  #unfinished = '';

  constructor(path: string, done: (key: string) => void) {
    this.#path = path;
    this.#done = done;
    this.#fd = openSync(path, 'wx+', 0o600);
    this.#watcher = watch(path, () => this.read());
  }

  /** Passes on the lines that have been added since the last read. */
  read(): void {
    const lines = (this.#unfinished + readFileSync(this.#fd, 'latin1')).split('\n');
    this.#unfinished = lines.pop() ?? '';
    for (const line of lines) {
      const [, key] = /^done\s+(.+)$/.exec(line.trim()) ?? [];
      if (key !== undefined) this.#done(key.slice(0, LONGEST_KEY));
    }
  }

  remove(): void {
    this.#watcher.close();
    closeSync(this.#fd);
    rmSync(this.#path, { force: true });
  }
}
