/** Keeps a model of the data folder in step with the traces, checks it against the real folder, and puts that back. */

import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { RUN_LIMITS } from '../../../core/config/limits.js';
import type { Crash } from '../../../core/world/steps.js';
import type { DataFolder } from '../data-folder.js';
import type { Sighting } from './calls.js';
import { type ChangeListener, ChangeReader, namesAtStake } from './changes.js';
import { DataPaths, isOurs } from './data-paths.js';
import { isSqliteIndex } from './file-labels.js';
import { asLatin1, asText, DiskProblem, differences, type Listing, readListing, rewrite, topOf } from './listing.js';
import { listingAfter, type Model, modelOf } from './model.js';
import type { TraceFile } from './trace-file.js';

export interface TraceListener extends ChangeListener {
  /** Comes before any change that the call makes. */
  saw?(call: Sighting): void;
}

interface Trace {
  readonly file: TraceFile;
  readonly changes: ChangeReader;
  readonly listener: TraceListener;
}

export class Recording {
  model: Model;
  readonly #folder: DataFolder;
  readonly #root: string;
  readonly #paths: DataPaths;
  readonly #isShared: boolean;
  #traces: Trace[] = [];

  /** `isShared`: services may keep files in the folder. What no traced process has used is then taken for theirs. */
  constructor(folder: DataFolder, isShared: boolean) {
    [this.#folder, this.#isShared] = [folder, isShared];
    mkdirSync(folder.kept, { recursive: true });
    this.#root = this.#realRoot();
    this.#paths = new DataPaths(folder.original === undefined ? this.#root : asLatin1(folder.original));
    this.model = modelOf(readListing(this.#root, (name) => !isOurs(name)));
  }

  readonly isData = (name: string): boolean => !isOurs(name) && (!this.#isShared || this.#paths.used.has(name));

  follow(file: TraceFile, cwd: string, listener: TraceListener): void {
    this.#traces.push({ file, listener, changes: new ChangeReader(this.model, this.#paths, asLatin1(cwd), listener) });
  }

  /** Takes in what the traces have gained, and returns it. */
  catchUp(): Sighting[] {
    if (this.#traces.reduce((bytes, { file }) => bytes + file.bytes, 0) > RUN_LIMITS.traceBytes)
      throw new DiskProblem(
        `the trace passed the limit of ${RUN_LIMITS.traceBytes / 2 ** 20} MiB. Send fewer or smaller requests`,
      );
    const gains = this.#traces.map((trace) => trace.file.read().map((call) => ({ call, trace })));
    const merged = gains.flat();
    if (gains.filter(({ length }) => length > 0).length > 1) merged.sort((a, b) => a.call.wallMs - b.call.wallMs);
    for (const { call, trace } of merged) {
      trace.listener.saw?.(call);
      trace.changes.take(call);
    }
    return merged.map(({ call }) => call);
  }

  /** Throws if the model is not the real folder, but for what the calls under way in `current` may have changed. */
  check(current: readonly TraceFile[]): Listing {
    const underWay = current.flatMap((file) => file.underWay);
    const real = readListing(this.#realRoot(), this.isData);
    const differing = differences(real, this.#ofData(listingAfter('kill', this.model)));
    const atStake = new Set([...underWay, ...this.catchUp()].flatMap(namesAtStake));
    const path = differing.find((each) => !isSqliteIndex(each) && !each.split('/').some((name) => atStake.has(name)));
    if (path === undefined) return real;
    throw new DiskProblem(
      `${asText(path)} is not as the recorded calls left it. Writes through mmap or io_uring, and those of another program, ` +
        'cannot be recorded. Turn them off, or keep that file out of worker.data',
    );
  }

  /** Only when no traced process is left. Makes the folder what a crash would have left of `point`. Returns the paths that were not synced. */
  restore(point: Model, crash: Crash, current: readonly TraceFile[]): string[] {
    const left = listingAfter(crash, point);
    rewrite(this.#root, this.check(current), this.#ofData(left));
    this.model = crash === 'kill' ? point : modelOf(left);
    this.#traces = [];
    return crash === 'kill'
      ? []
      : differences(this.#ofData(listingAfter('kill', point)), this.#ofData(left)).map(asText);
  }

  #ofData(listing: Listing): Listing {
    return new Map([...listing].filter(([path]) => this.isData(topOf(path))));
  }

  /** A symlink on the way to the folder could lead a rewind out of the run's own files. */
  #realRoot(): string {
    const { kept, scratchDir } = this.#folder;
    const real = realpathSync(kept);
    if (real === join(realpathSync(scratchDir), kept.slice(scratchDir.length))) return asLatin1(real);
    throw new DiskProblem('worker.data leads through a symlink. Name the folder itself');
  }
}
