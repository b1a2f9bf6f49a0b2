/** The files of a run, for an experiment that starts over several times and compares what each round leaves. */

/** What a file, a table or an audit holds, whatever its format. */
export interface Content {
  /** Equal for equal content. */
  readonly digest: string;
  /** The records, as text. They are not masked. */
  readonly lines: readonly string[];
  /** Only for content that has no records, such as an image. Its one line then gives its size and digest. */
  readonly bytes?: number;
  /** What a reader of its format says is wrong with the content. */
  readonly damage?: string;
  /** Why the content could not be read, with the fix. */
  readonly unread?: string;
}

/** By the path from `worker.data`. A table is under `PATH (table NAME)`. Folders are left out. */
export type Contents = ReadonlyMap<string, Content>;

/** Each method throws a `BadInputError` if the files cannot be used. */
export interface Data {
  /** Copies a file or a folder into `{dir}`. */
  bringIn(path: string): void;
  /** Notes the state of `{dir}`, of the copy of `worker.data` and of the services' folders. */
  keep(): void;
  /** Puts that state back. No process of the run may be left. */
  reset(): void;
  /** After `Disk.rewind`: gives a file that is as it was kept its old time of modification again. */
  restoreTimes(): void;
  read(): Contents;
}
