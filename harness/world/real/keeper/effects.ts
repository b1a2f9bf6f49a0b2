import { closeSync, type FSWatcher, fstatSync, openSync, readFileSync, watch } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { type EventOf, VERBS } from '../../../history/events.js';
import { monotonicMs } from '../clock.js';

const LONGEST_KEY = 200;

type Effect = EventOf<'effect' | 'garbled'>;

/** The file in which workers log their side effects, one `VERB KEY` a line. It outlives every generation. */
export class EffectsFile {
  readonly #fd: number;
  readonly #watcher: FSWatcher;
  readonly #decoder = new StringDecoder('utf8');
  readonly #mask: (text: string) => string;
  readonly #deliver: (effects: readonly Effect[]) => void;
  #unfinished = '';
  #bytesRead = 0;

  constructor(path: string, mask: (text: string) => string, deliver: (effects: readonly Effect[]) => void) {
    this.#mask = mask;
    this.#deliver = deliver;
    this.#fd = openSync(path, 'wx+', 0o600);
    this.#watcher = watch(path, (change) =>
      change === 'rename' ? this.#complain('it was moved or deleted') : this.#read(),
    );
  }

  /** Passes on all that has been written, and says so if that ends in mid-line. */
  catchUp(): void {
    this.#read();
    if (this.#unfinished.trim() !== '') this.#complain(`${this.#quoted(this.#unfinished)} has no line end`);
  }

  close(): void {
    this.#watcher.close();
    closeSync(this.#fd);
  }

  #read(): void {
    if (fstatSync(this.#fd).size < this.#bytesRead) this.#complain('it was overwritten');
    const bytes = readFileSync(this.#fd);
    this.#bytesRead += bytes.length;
    const lines = (this.#unfinished + this.#decoder.write(bytes)).split('\n');
    this.#unfinished = lines.pop()?.slice(0, 2 * LONGEST_KEY) ?? '';
    const atMs = monotonicMs();
    const effects = lines.flatMap((line): Effect[] => {
      const [, word = '', key] = /^(\S+)\s+(.+)$/.exec(line.trim()) ?? [];
      const verb = VERBS.find((each) => each === word.toLowerCase());
      if (verb && key && key.length <= LONGEST_KEY) return [{ type: 'effect', atMs, verb, key: this.#mask(key) }];
      return line.trim() === '' ? [] : [{ type: 'garbled', atMs, why: `it has the line ${this.#quoted(line)}` }];
    });
    if (effects.length > 0) this.#deliver(effects);
  }

  #quoted(line: string): string {
    return JSON.stringify(this.#mask(line).trim().slice(0, 60));
  }

  #complain(why: string): void {
    this.#deliver([{ type: 'garbled', atMs: monotonicMs(), why }]);
  }
}
