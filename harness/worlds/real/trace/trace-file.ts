import { closeSync, fstatSync, ftruncateSync, openSync, readSync } from 'node:fs';
import { type Call, CallReader, type Sighting } from './calls.js';

/** The file to which one strace appends. It holds users' data, so it lives in the scratch folder and goes with that. */
export class TraceFile {
  readonly path: string;
  readonly #fd: number;
  readonly #calls = new CallReader();
  #bytesRead = 0;

  constructor(path: string) {
    this.path = path;
    this.#fd = openSync(path, 'wx+', 0o600);
  }

  get bytes(): number {
    return fstatSync(this.#fd).size;
  }

  get underWay(): Call[] {
    return this.#calls.underWay;
  }

  read(): Sighting[] {
    const chunk = Buffer.allocUnsafe(Math.max(0, this.bytes - this.#bytesRead));
    if (chunk.length === 0) return [];
    const length = readSync(this.#fd, chunk, 0, chunk.length, this.#bytesRead);
    this.#bytesRead += length;
    return this.#calls.read(chunk.toString('latin1', 0, length));
  }

  /** For a trace that is no longer read. strace cannot leave a process that has its filter, and so writes on. */
  empty(): void {
    if (this.bytes > 0) ftruncateSync(this.#fd);
  }

  close(): void {
    closeSync(this.#fd);
  }
}
