/** Messages travel in groups, so one event names many. An id counts from 1, in the order of sending. */
export interface QueueEvents {
  'messages-sent': {
    readonly firstId: number;
    readonly keys: readonly number[];
    /** Each was also written to a durable copy. */
    readonly copied?: true;
  } & (
    | { readonly site: string }
    /** New messages that stand in for those with these ids. */
    | { readonly again: 'put-back' | 'restored'; readonly origins: readonly number[] }
  );
  /** The site has heard that the queue took them. */
  'messages-accepted': { readonly site: string; readonly count: number; readonly sentMs: number };
  'batch-ended': {
    readonly beganMs: number;
    /** When the consumer had started, and took up the first message. */
    readonly startedMs: number;
    readonly ids: readonly number[];
    /** Those that were worked on with success, if not all. They are delivered, unless the consumer crashed. */
    readonly worked?: readonly number[];
    /** What reached the store, in order, if not just those. */
    readonly written?: readonly number[];
    readonly crashed?: true;
  };
  'dead-lettered': { readonly ids: readonly number[] };
  expired: { readonly ids: readonly number[] };
  /** At the end: what a reorder buffer still held, and what the consumer's workarounds cost. */
  'store-closed': {
    readonly written: readonly number[];
    readonly stateWrites: number;
    readonly bufferedKeys: number;
    readonly sequenceChecks: number;
  };
  'result-read': { readonly site: string; readonly writtenMs: number; readonly askedMs: number };
}

/** Times count from the plan's `originMs`. A run is known by `wallMs`: the reading of the scheduler's clock that it is for. */
export interface ScheduleEvents {
  /** From now on, this clock is so far ahead of UTC. With no site, it is that of the one scheduler. */
  'clock-set': { readonly site?: string; readonly offsetMs: number };
  /** With no site, it is for them all. */
  triggered: {
    readonly site?: string;
    readonly wallMs: number;
    readonly how: 'fired' | 'caught-up' | 'missed' | 'skipped';
  };
  'job-ended': { readonly site: string; readonly beganMs: number };
}
