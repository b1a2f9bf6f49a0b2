import { closeSync, type FSWatcher, fstatSync, openSync, readSync, watch } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { RUN_LIMITS } from '../../../core/config/limits.js';
import type { Mask } from '../../../core/config/secrets/mask.js';
import { monotonicMs } from '../clock.js';
import { LONGEST_KEY, quoted, readEffectLine } from './effect-line.js';
import type { Send } from './messages.js';

const CHUNK_BYTES = 2 ** 16;

/** The file in which workers log their side effects, one `VERB KEY` a line. It outlives every generation. */
export class EffectsFile {
  readonly #fd: number;
  readonly #watcher: FSWatcher;
  readonly #decoder = new StringDecoder('utf8');
  readonly #chunk = Buffer.alloc(CHUNK_BYTES);
  readonly #mask: Mask;
  readonly #send: Send;
  #unfinished = '';
  #bytesRead = 0;
  #linesRead = 0;
  /** True while lines are being sent to the harness. Reading pauses, so that a flood cannot fill memory. */
  #sending = false;
  #closed = false;

  constructor(path: string, mask: Mask, send: Send) {
    this.#mask = mask;
    this.#send = send;
    this.#fd = openSync(path, 'wx+', 0o600);
    this.#watcher = watch(path, (change) =>
      change === 'rename' ? this.#reportGarbled('it was moved or deleted') : this.#follow(),
    );
  }

  /** Sends all lines written so far, and reports an unfinished last line as garbled. */
  catchUp(): void {
    while (this.#isWithinLimits() && this.#forwardChunk());
    if (this.#unfinished.trim() !== '') this.#reportGarbled(`${quoted(this.#unfinished, this.#mask)} has no line end`);
  }

  close(): void {
    this.#watcher.close();
    this.#closed = true;
    closeSync(this.#fd);
  }

  #follow(): void {
    if (this.#closed || !this.#isWithinLimits() || this.#sending) return;
    this.#sending = this.#forwardChunk(() => {
      this.#sending = false;
      setImmediate(() => this.#follow());
    });
  }

  #isWithinLimits(): boolean {
    // The harness ends the run at this many events.
    if (this.#linesRead > RUN_LIMITS.events) return false;
    const { size } = fstatSync(this.#fd);
    if (size < this.#bytesRead) this.#reportGarbled('it was overwritten');
    if (size <= RUN_LIMITS.effectsBytes) return true;
    this.#send({
      kind: 'over-limit',
      detail: `the effects file passed the limit of ${RUN_LIMITS.effectsBytes / 2 ** 20} MiB`,
    });
    return false;
  }

  /** False at the end of the file. */
  #forwardChunk(sent?: () => void): boolean {
    const length = readSync(this.#fd, this.#chunk);
    if (length === 0) return false;
    this.#bytesRead += length;
    const lines = (this.#unfinished + this.#decoder.write(this.#chunk.subarray(0, length))).split('\n');
    this.#unfinished = lines.pop()?.slice(0, 2 * LONGEST_KEY) ?? '';
    const atMs = monotonicMs();
    const events = lines.flatMap((line) => readEffectLine(line, atMs, this.#mask) ?? []);
    this.#linesRead += events.length;
    this.#send({ kind: 'events', events }, sent);
    return true;
  }

  #reportGarbled(why: string): void {
    this.#send({ kind: 'events', events: [{ type: 'garbled', atMs: monotonicMs(), why }] });
  }
}
