import { closeSync, openSync, writeFileSync } from 'node:fs';

const FLUSH_AT_CHARS = 2 ** 16;

/** Appends lines, at the latest when the event loop next turns, so that a killed run keeps what it saw. */
export class LineFile {
  readonly #fd: number;
  readonly #failed: (error: Error) => void;
  #pending = '';
  #nextFlush: NodeJS.Immediate | undefined;

  constructor(path: string, failed: (error: Error) => void) {
    this.#fd = openSync(path, 'wx');
    this.#failed = failed;
  }

  write(line: string): void {
    this.#pending += `${line}\n`;
    if (this.#pending.length >= FLUSH_AT_CHARS) this.#flush();
    else this.#nextFlush ??= setImmediate(() => this.#flush());
  }

  close(): void {
    this.#flush();
    closeSync(this.#fd);
  }

  #flush(): void {
    const text = this.#pending;
    this.#pending = '';
    clearImmediate(this.#nextFlush);
    this.#nextFlush = undefined;
    try {
      writeFileSync(this.#fd, text);
    } catch (error) {
      this.#failed(error as Error);
    }
  }
}
